import type { ModelStore } from '../../../models/load.ts';
import type { Film } from '../footage/film.ts';
import type { HandCurve } from '../keyframes.ts';
import { sum } from '../numbers.ts';
import { Classifier } from '../recognise/classifier.ts';
import { Segmenter } from '../sam/segmenter.ts';
import { Stretch } from '../stretch.ts';
import { Body } from './body.ts';
import { carriesOf } from './carries.ts';
import type { Eyes } from './eyes.ts';
import { findMoves, type MoveOptions } from './find-moves.ts';
import { gripsOn } from './grips.ts';
import { RESOLUTIONS } from './look.ts';
import { Looks, type Gaze } from './looks.ts';
import { survey } from './neighbours.ts';
import { portraitOf } from './portrait.ts';
import { looseEndsOf } from './recover.ts';
import { Roster, type Entry } from './roster.ts';
import type { Scene, Stay, Thing } from './scene.ts';
import type { Sighting } from './sighting.ts';
import { tableUnder } from './table.ts';

export interface ObjectOptions extends MoveOptions {
  /** A multiple of 32. `RESOLUTIONS.cpu` by default. */
  readonly resolution?: number;
  readonly stretch?: Stretch;
}

/** Finds the things that were moved, those that they were put by, and where each lay when. */
export async function findObjects(
  film: Film,
  hands: readonly HandCurve[],
  models: ModelStore,
  options: ObjectOptions,
): Promise<Scene> {
  const { resolution = RESOLUTIONS.cpu, stretch = new Stretch() } = options;
  const segmenter = await Segmenter.load(models);
  const scenes: Scene[] = [];
  for (const shot of film.shots()) {
    const looks = new Looks(shot, segmenter, resolution, await stretch.step<Gaze[]>('gaze', () => []));
    const eyes: Eyes = { film: shot, looks, body: await Body.of(shot), stretch };
    const earlier = sum(scenes.map(({ things }) => things.length));
    const roster = new Roster(shot, await stretch.step<Entry[]>('roster', () => []), earlier);
    const onProgress = (share: number): void =>
      options.onProgress((shot.firstFrame + share * (shot.lastFrame + 1 - shot.firstFrame)) / (film.lastFrame + 1));
    const scene = await sceneIn(eyes, roster, hands, models, { ...options, onProgress });
    scenes.push(shot.lastFrame < film.lastFrame ? endedAt(scene, film.timeOf(shot.lastFrame + 1) - 0.001) : scene);
  }
  return {
    canvas: film.canvas,
    things: scenes.flatMap(({ things }) => things),
    carries: scenes.flatMap(({ carries }) => carries),
    looseEnds: scenes.flatMap(({ looseEnds }) => looseEnds),
  };
}

async function sceneIn(
  eyes: Eyes,
  roster: Roster,
  hands: readonly HandCurve[],
  models: ModelStore,
  options: MoveOptions,
): Promise<Scene> {
  const { film, stretch } = eyes;
  const valleys = hands
    .flatMap((hand) => hand.valleys)
    .filter(({ time }) => time >= film.timeOf(film.firstFrame) && time <= film.timeOf(film.lastFrame))
    .sort((a, b) => a.time - b.time);
  const onProgress = (share: number): void => options.onProgress(0.8 * share);
  const { moves, sightings } = await findMoves(eyes, valleys, models, { ...options, onProgress });

  const carries = await stretch.step('carry', () => carriesOf(film, hands, valleys, moves, roster));
  const table = await tableUnder(film, moves);
  for (const [index, { left, arrived }] of moves.entries()) {
    for (const sighting of arrived ? [arrived, left] : [])
      await stretch.step('survey', () => survey(eyes, roster, table, carries[index], sighting));
    options.onProgress(0.8 + (0.2 * index) / moves.length);
  }

  const things = await portrayed(eyes, roster.entries, models);
  const isGripped = (end: Sighting): boolean => gripsOn(film, end, valleys).length > 0;
  const looseEnds = looseEndsOf(sightings, moves, isGripped).map(({ kind, firstNew }) => ({
    kind,
    time: film.timeOf(firstNew),
  }));
  return { canvas: film.canvas, things, carries, looseEnds };
}

async function portrayed({ film, stretch }: Eyes, entries: readonly Entry[], models: ModelStore): Promise<Thing[]> {
  if (entries.length === 0) return [];
  const classifier = await Classifier.load(models);
  const portraits = await stretch.steps('portray', entries, ({ stays }) => portraitOf(film, classifier, stays));
  return entries.map(({ id, stays, shadowy }, index) => ({ id, stays, shadowy, ...portraits[index] }));
}

/** After a cut, nothing is known of where the things before it lie. */
function endedAt(scene: Scene, time: number): Scene {
  const ended = (stay: Stay): Stay => ({ ...stay, until: Math.min(stay.until, Math.max(stay.from, time)) });
  return { ...scene, things: scene.things.map((thing) => ({ ...thing, stays: thing.stays.map(ended) })) };
}
