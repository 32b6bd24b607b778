import type { ModelStore } from '../../../models/load.ts';
import { distance, gapBetween, longSideOf } from '../box.ts';
import { framesBetween, type Film } from '../footage/film.ts';
import type { SpeedSample } from '../hands/speed.ts';
import { agreement, centreOf, shareIn, type Mask } from '../mask.ts';
import { best } from '../numbers.ts';
import { Classifier } from '../recognise/classifier.ts';
import { Segmenter } from '../sam/segmenter.ts';
import { Tracker } from '../sam/tracker.ts';
import { Body } from './body.ts';
import { follow, type Glimpse } from './follow.ts';
import { Looks } from './looks.ts';
import { bestSequence, explains, type Move } from './choose.ts';
import { bracketsOf } from './clear-frames.ts';
import { completed } from './complete.ts';
import { explain, type Tracking } from './moves.ts';
import { footOf, NeighbourSearch } from './neighbours.ts';
import { pairingsOf, weighed } from './pairing.ts';
import { portraitOf } from './portrait.ts';
import { Roster, type Entry } from './roster.ts';
import { stayAt, type Carry, type Scene, type Thing } from './scene.ts';
import { coincide, findCounterparts, findSightings, type Eyes, type Sighting } from './sightings.ts';

export interface ObjectOptions {
  readonly tracking: Tracking;
  readonly onProgress: (share: number) => void;
}

export async function findObjects(film: Film, valleys: readonly SpeedSample[], models: ModelStore, options: ObjectOptions): Promise<Scene> {
  const segmenter = await Segmenter.load(models);
  const eyes: Eyes = { film, looks: new Looks(film, segmenter), body: await Body.of(film) };
  const brackets = bracketsOf(film);
  const found = await findSightings(eyes, brackets, (share) => options.onProgress(0.6 * share));
  const plain = weighed(film, found);
  const paired = bestSequence(pairingsOf(film, plain)).filter(({ score }) => score > 0.75);
  for (const sighting of plain.filter((lone) => lone.score > 0.7 && !paired.some((move) => explains(move, lone)))) {
    for (const next of await findCounterparts(eyes, brackets, sighting)) {
      const isKnown = (other: Sighting): boolean => other.kind === next.kind && coincide(other, next) && agreement(other.mask, next.mask) > 0.75;
      if (!found.some(isKnown)) found.push({ ...next, why: 'G' + next.why });
    }
  }
  const sightings = weighed(film, found);
  async function* track(left: Sighting): AsyncGenerator<Glimpse> {
    yield* follow(film, segmenter, await Tracker.load(models, segmenter), left);
  }
  const moves: Move[] = [];
  for (const move of await explain(film, sightings, track, options.tracking)) {
    const { left, arrived, hidden } = move;
    moves.push(arrived && !hidden ? { ...move, left: await completed(eyes, left, arrived), arrived: await completed(eyes, arrived, left) } : move);
  }
  (globalThis as any).debug = { sightings, moves };

  const roster = new Roster(Infinity);
  const carries: Carry[] = [];
  const entries: Entry[] = [];
  let free = 0;
  for (const { left, arrived, hidden, score: certainty, glimpses } of moves) {
    const pickedAt = Math.max(free, momentOf(film, valleys, left));
    const { entry, stay } = roster.pickUp(left, pickedAt);
    free = Math.max(pickedAt, arrived ? momentOf(film, valleys, arrived) : 0) + 0.01;
    const to = arrived && roster.putDown(entry, arrived, free, hidden);
    const path = (glimpses ?? []).map(({ frame, centre }) => ({ time: film.timeOf(frame), point: centre }));
    carries.push({ thing: entry.id, from: stay, to, path, certainty, tracked: glimpses !== undefined, held: false });
    entries.push(entry);
  }
  for (const [index, { left, arrived }] of moves.entries()) {
    if (arrived) await survey(eyes, roster, entries[index], arrived);
    await survey(eyes, roster, entries[index], left);
    options.onProgress(0.7 + (0.3 * index) / moves.length);
  }

  const things: Thing[] = [];
  for (const { id, stays } of roster.entries) {
    things.push({ id, stays, ...(await portraitOf(film, await Classifier.load(models), stays[0])) });
  }
  const looseEnds = sightings
    .filter((sighting) => sighting.score > 0.8 && !moves.some((move) => explains(move, sighting)))
    .map(({ kind, firstNew, mask }) => ({ kind, time: film.timeOf(firstNew), point: centreOf(mask) }));
  return { canvas: film.canvas, things, carries, looseEnds };
}

/** When a thing was picked or placed: the valley of hand speed at it, or else the middle of the time it was hidden. */
function momentOf(film: Film, valleys: readonly SpeedSample[], { kind, mask, lastOld, firstNew }: Sighting): number {
  const [from, until] = [film.timeOf(lastOld), film.timeOf(firstNew)];
  const guess = kind === 'left' ? Math.min((from + until) / 2, from + 1) : Math.max((from + until) / 2, until - 1);
  const centre = centreOf(mask);
  const near = valleys.filter(({ time, grip }) => time > from - 0.3 && time < until + 0.3 && distance(grip, centre) < 20 + longSideOf(mask.box));
  return best(near, ({ time }) => -Math.abs(time - guess))?.time ?? guess;
}

/** Adds the unmoved things under a place, and if there are none, those about it. */
async function survey(eyes: Eyes, roster: Roster, entry: Entry, sighting: Sighting): Promise<void> {
  const { mask, firstNew, kind } = sighting;
  const search = await NeighbourSearch.about(eyes, roster, sighting);
  search.own = entry.stays.map((stay) => stay.mask);
  await search.beneath();
  const others = (): Mask[] => roster.masksAt(eyes.film.timeOf(firstNew), entry);
  if (kind === 'left' || others().some((other) => shareIn(footOf(mask), other) > 0.6)) return;
  await search.beside();
}
