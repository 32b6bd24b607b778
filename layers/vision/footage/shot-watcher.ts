import { grown, wholeOf, type Size, type XY } from '../box.ts';
import type { Hand } from '../hands/hand.ts';
import type { Picture } from '../picture.ts';
import { countOf } from '../runs.ts';
import { IDENTITY, inverted, inView, project, type Homography } from '../steady/homography.ts';
import { Steadier, type SteadierState } from '../steady/steadier.ts';
import type { VideoFrame } from '../video/read-video.ts';
import { clutterIn, clutterOf, type Clutter } from './clutter.ts';
import { matchedGain, openingGain } from './exposure.ts';
import type { Moment } from './footage.ts';
import { RestWatcher, type RestState, type Settled } from './rest-watcher.ts';
import { canvasFor, render } from './view.ts';

export interface ShotState {
  readonly canvas: Size;
  readonly steadier?: SteadierState;
  readonly scene: Picture | RestState;
  readonly gain: readonly number[];
  /** Of the last hands found, on the canvas. */
  readonly handPoints: readonly XY[];
  readonly clutter?: Clutter;
}

export function openingState(first: Picture): ShotState {
  const [canvas, gain] = [canvasFor(first), openingGain(first)];
  return {
    canvas,
    gain,
    scene: render(first, { view: IDENTITY, gain }, canvas, wholeOf(canvas), canvas),
    handPoints: [],
  };
}

/** Steadies the frames of one shot, matches their exposure, and watches them for what comes to rest. */
export class ShotWatcher {
  private readonly canvas: Size;
  private readonly steadier: Steadier;
  private readonly scene: RestWatcher;
  /** Every frame is drawn here, since a new picture for each would keep the garbage collector busy. */
  private readonly drawn: Picture;
  private gain: readonly number[];
  private handPoints: readonly XY[];
  private clutter: Clutter | undefined;

  constructor({ canvas, steadier, scene, gain, handPoints, clutter }: ShotState) {
    this.canvas = canvas;
    this.steadier = new Steadier(steadier);
    this.scene = new RestWatcher(scene);
    this.drawn = { width: canvas.width, height: canvas.height, data: new Uint8Array(3 * canvas.width * canvas.height) };
    this.gain = gain;
    this.handPoints = handPoints;
    this.clutter = clutter;
  }

  state(): ShotState {
    const { canvas, gain, handPoints, clutter } = this;
    return { canvas, gain, handPoints, clutter, steadier: this.steadier.state(), scene: this.scene.state() };
  }

  /** `found` are in pixels of the frame, and absent if no hands were looked for in it. */
  next({ time, picture }: VideoFrame, found?: readonly Hand[]): { moment: Moment; settled: Settled[] } {
    const { canvas, clutter, drawn } = this;
    const isBusy = ([x, y]: XY): boolean =>
      clutter !== undefined && clutterIn(clutter, canvas, grown({ left: x, top: y, right: x, bottom: y }, 8)) > 0.2;
    this.draw(picture, IDENTITY);
    const view = this.steadier.next(drawn, isBusy);
    if (view !== IDENTITY) this.draw(picture, view);
    const gain = matchedGain(drawn, this.gain, this.scene.rest);
    if (gain.some((factor, channel) => Math.abs(factor / this.gain[channel] - 1) > 0.015)) {
      this.gain = gain;
      this.draw(picture, view);
    }

    const hands = found && onCanvas(found, view, picture.width / canvas.width);
    if (hands) this.handPoints = hands.flatMap((hand) => hand.landmarks);
    const seen = view === IDENTITY ? undefined : (x: number, y: number): boolean => inView(view, canvas, x, y);
    const { foreground, moving, settled } = this.scene.next(drawn, time, this.handPoints, seen);
    this.clutter = clutterOf(foreground, canvas);
    const motion = countOf(moving) / (canvas.width * canvas.height);
    return { moment: { time, view, gain: this.gain, hands, motion, clutter: this.clutter }, settled };
  }

  finish(): Settled[] {
    return this.scene.finish();
  }

  private draw(picture: Picture, view: Homography): void {
    render(picture, { view, gain: this.gain }, this.canvas, wholeOf(this.canvas), this.canvas, this.drawn.data);
  }
}

function onCanvas(hands: readonly Hand[], view: Homography, zoom: number): Hand[] {
  const back = inverted(view);
  return hands.map((hand) => ({
    ...hand,
    landmarks: hand.landmarks.map(([x, y]) => project(back, [x / zoom, y / zoom])),
  }));
}
