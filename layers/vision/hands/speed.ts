import { distance, type Size, type XY } from '../box.ts';
import { gripPoint, palmCentre } from './hand.ts';
import { diagonalOf, trackHands, type HandsFrame, type HandTrack } from './tracks.ts';

export interface SpeedSample {
  readonly time: number;
  /** Of the grip point, in picture diagonals a second. */
  readonly speed: number;
  /** In pixels. */
  readonly grip: XY;
}

export interface HandMotion {
  readonly track: HandTrack;
  readonly curve: readonly SpeedSample[];
  /** The samples of `curve` where the hand slows down, as it does to pick or to place. */
  readonly valleys: readonly SpeedSample[];
}

// SeeDo smooths over 5 frames and keeps valleys 15 frames apart, on video of 30 frames a second.
const STEP_SECONDS = 1 / 30;
const SMOOTHING_SECONDS = 5 * STEP_SECONDS;
export const VALLEY_SPACING_SECONDS = 15 * STEP_SECONDS;

/** In diagonals a second. A shallower dip is the jitter of the landmarks. */
const LEAST_DEPTH = 0.01;

/** In diagonals. A hand whose palm stays this near to where it began is idle, whatever its fingers seem to do. */
const IDLE_RANGE = 0.05;

const RADIUS = Math.round((3 * SMOOTHING_SECONDS) / STEP_SECONDS);
const GAUSSIAN = Array.from({ length: 2 * RADIUS + 1 }, (_, index) =>
  Math.exp(-0.5 * (((index - RADIUS) * STEP_SECONDS) / SMOOTHING_SECONDS) ** 2),
);

/** Each hand's track, speed and valleys. */
export function handMotions(frames: readonly HandsFrame[], size: Size): HandMotion[] {
  return trackHands(frames, size).map((track) => {
    const curve = speedCurve(track, size);
    return { track, curve, valleys: isIdle(track, size) ? [] : findValleys(curve) };
  });
}

function isIdle(track: HandTrack, size: Size): boolean {
  const start = palmCentre(track[0].hand);
  return track.every(({ hand }) => distance(palmCentre(hand), start) < IDLE_RANGE * diagonalOf(size));
}

/** Smoothed speed, 30 samples a second whatever the frames' own times. A hand crosses a gap in a straight line. */
export function speedCurve(track: HandTrack, size: Size): SpeedSample[] {
  const samples: SpeedSample[] = [];
  const nextTime = (): number => track[0].time + (samples.length + 0.5) * STEP_SECONDS;
  for (let index = 1; index < track.length; index++) {
    const [before, after] = [track[index - 1], track[index]];
    const [from, to] = [gripPoint(before.hand), gripPoint(after.hand)];
    const seconds = after.time - before.time;
    const speed = distance(from, to) / diagonalOf(size) / seconds;
    for (let time = nextTime(); time < after.time; time = nextTime()) {
      const share = (time - before.time) / seconds;
      samples.push({ time, speed, grip: [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share] });
    }
  }
  return smooth(samples);
}

function smooth(samples: readonly SpeedSample[]): SpeedSample[] {
  return samples.map((sample, centre) => {
    let [sum, weights] = [0, 0];
    for (let index = Math.max(centre - RADIUS, 0); index <= Math.min(centre + RADIUS, samples.length - 1); index++) {
      const weight = GAUSSIAN[index - centre + RADIUS];
      sum += weight * samples[index].speed;
      weights += weight;
    }
    return { ...sample, speed: sum / weights };
  });
}

/** The curve's valleys in order of time. Its ends count, since a video may open on a grasp or close on a release. */
export function findValleys(curve: readonly SpeedSample[]): SpeedSample[] {
  const dips = findDips(curve);
  const crowdedOut = new Set<number>();
  for (const index of [...dips.keys()].sort((a, b) => dips[a].speed - dips[b].speed)) {
    if (crowdedOut.has(index)) continue;
    const isNear = (other: number): boolean =>
      other in dips && Math.abs(dips[other].time - dips[index].time) < VALLEY_SPACING_SECONDS;
    for (const side of [-1, 1]) {
      for (let other = index + side; isNear(other); other += side) crowdedOut.add(other);
    }
  }
  return dips.filter((_, index) => !crowdedOut.has(index));
}

/** The slowest sample between each two peaks that stand at least `LEAST_DEPTH` above it. */
function findDips(curve: readonly SpeedSample[]): SpeedSample[] {
  const dips: SpeedSample[] = [];
  let slowest: SpeedSample | undefined = curve[0];
  let peak = 0;
  for (const sample of curve) {
    peak = Math.max(peak, sample.speed);
    if (!slowest) {
      if (peak - sample.speed >= LEAST_DEPTH) slowest = sample;
    } else if (sample.speed < slowest.speed) {
      slowest = sample;
    } else if (sample.speed - slowest.speed >= LEAST_DEPTH) {
      dips.push(slowest);
      [slowest, peak] = [undefined, sample.speed];
    }
  }
  if (slowest && peak - slowest.speed >= LEAST_DEPTH) dips.push(slowest);
  return dips;
}
