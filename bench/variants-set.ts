/** Changed copies of labelled clips, whose truth follows from the originals'. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { ClipLabels } from '../layers/evaluate/labels.ts';
import { labelsByPlace, labelSteps } from '../layers/plan/label-steps.ts';
import type { Point, VideoPlan } from '../layers/plan/plan.ts';
import { scorePlan } from '../layers/plan/score.ts';
import { distance } from '../layers/vision/box.ts';
import { openVideo } from '../layers/vision/video/read-video.ts';

export const KINDS = [
  'mirrored',
  'reversed',
  'slow',
  'fast',
  'cropped',
  'darker',
  'noisier',
  'shaken',
  'joined',
  'handless',
] as const;
export type Kind = (typeof KINDS)[number];

export interface Variant {
  readonly id: string;
  readonly kind: Kind;
  /** In the order in which they play. */
  readonly clips: readonly ClipLabels[];
  /** An FFmpeg filter for each clip. */
  readonly filter: string;
  readonly isRight: (plan: VideoPlan) => boolean;
}

/** In fractions of the picture. */
const NEAR = 0.1;
const MOST_CROPPED = 0.1;
const KEPT_ABOUT_OBJECTS = 0.15;

/** Each sine starts at zero, so that the first frame is the original's. The zoom keeps the edges out of view. */
const SHAKE =
  'scale=2*iw:2*ih,rotate=0.012*sin(3.1*t)+0.004*sin(11.3*t),' +
  'crop=0.96*iw:0.96*ih:iw*(0.02+0.011*sin(2.3*t)+0.004*sin(13.7*t)):ih*(0.02+0.011*sin(1.7*t)+0.004*sin(17.1*t)),' +
  'scale=iw/2:ih/2';

export function variantsOf(clips: readonly ClipLabels[], kind: Kind): Variant[] {
  if (kind === 'joined') return clips.flatMap((clip, index) => (index % 2 ? [joined(clips[index - 1], clip)] : []));
  return clips.map((clip) => ({ id: `${clip.id}.${kind}`, kind, clips: [clip], ...changeOf(clip, kind) }));
}

function changeOf(clip: ClipLabels, kind: Exclude<Kind, 'joined'>): Pick<Variant, 'filter' | 'isRight'> {
  const isRight = (plan: VideoPlan): boolean => scorePlan(plan, clip).exact;
  switch (kind) {
    case 'mirrored':
      return { filter: 'hflip', isRight: (plan) => scorePlan(plan, clip, { mirrored: true }).exact };
    case 'reversed':
      return { filter: 'reverse', isRight: (plan) => undoes(plan, clip) };
    case 'slow':
      return { filter: 'setpts=2*PTS', isRight };
    case 'fast':
      return { filter: 'setpts=PTS/2', isRight };
    case 'cropped':
      return cropped(clip);
    case 'darker':
      return { filter: 'colorchannelmixer=rr=0.5:gg=0.5:bb=0.5', isRight };
    case 'noisier':
      return { filter: 'format=yuv420p,noise=alls=14:allf=t', isRight };
    case 'shaken':
      return { filter: SHAKE, isRight };
    case 'handless':
      return { filter: 'null', isRight };
  }
}

/** Takes a tenth off each side, or as much as leaves the labelled objects in view. */
function cropped(clip: ClipLabels): Pick<Variant, 'filter' | 'isRight'> {
  const points = clip.objects.flatMap(({ first_xy, last_xy }) => [first_xy, last_xy].filter((point) => !!point));
  const cut = (room: (point: Point) => number): number =>
    Math.max(0, Math.min(MOST_CROPPED, ...points.map((point) => room(point) - KEPT_ABOUT_OBJECTS)));
  const [left, top] = [cut(([x]) => x), cut(([, y]) => y)];
  const [width, height] = [1 - left - cut(([x]) => 1 - x), 1 - top - cut(([, y]) => 1 - y)];
  const uncropped = ([x, y]: Point): Point => [left + x * width, top + y * height];
  return {
    filter: `crop=${width}*iw:${height}*ih:${left}*iw:${top}*ih`,
    isRight: (plan) => {
      const objects = plan.objects.map((object) => ({ ...object, start: uncropped(object.start) }));
      const steps = plan.steps.map((step) => ({ ...step, from: uncropped(step.from) }));
      return scorePlan({ ...plan, objects, steps }, clip).exact;
    },
  };
}

/** The labels do not say what an object lay beside at first, so here each need only go back to where it came from. */
function undoes(plan: VideoPlan, { objects, steps }: ClipLabels): boolean {
  const truth = { objects: objects.map(({ id, last_xy }) => ({ id, first_xy: last_xy })), steps: [] };
  const done = labelSteps(plan.steps, labelsByPlace(plan, truth), truth);
  return (
    done.length === steps.length &&
    steps
      .toReversed()
      .every(({ pick, pick_xy }, index) => done[index].pick === pick && distance(plan.steps[index].to, pick_xy) < NEAR)
  );
}

function joined(first: ClipLabels, second: ClipLabels): Variant {
  const isExact = (plan: VideoPlan, clip: ClipLabels): boolean => {
    const steps = plan.steps.filter(({ pickedAt }) => pickedAt < first.seconds === (clip === first));
    return scorePlan({ ...plan, steps }, clip).exact;
  };
  return {
    id: `${first.id}+${second.id}.joined`,
    kind: 'joined',
    clips: [first, second],
    filter: 'fps=30',
    isRight: (plan) => isExact(plan, first) && isExact(plan, second),
  };
}

/** Needs the `ffmpeg` program. Clips are first scaled to the first one's shape, at no more pixels than planning reads. */
export async function writeVariant({ clips, filter }: Variant, folder: string, file: string): Promise<void> {
  const inputs = clips.map((clip) => join(folder, clip.file));
  const { width, height } = await openVideo(inputs[0]);
  const zoom = Math.min(1, 960 / Math.max(width, height));
  const scale = `scale=${Math.round(zoom * width)}:${Math.round(zoom * height)},setsar=1`;
  const graph = [
    ...clips.map((_, index) => `[${index}:v]${scale},${filter}[v${index}];`),
    ...clips.map((_, index) => `[v${index}]`),
    `concat=n=${clips.length},crop=trunc(iw/2)*2:trunc(ih/2)*2,format=yuv420p`,
  ].join('');
  const encoding = ['-fps_mode', 'vfr', '-preset', 'ultrafast', '-crf', '21', '-threads', '1'];
  const sources = inputs.flatMap((input) => ['-i', input]);
  await promisify(execFile)('ffmpeg', [
    '-v',
    'error',
    '-y',
    ...sources,
    '-filter_complex',
    graph,
    '-an',
    ...encoding,
    file,
  ]);
}
