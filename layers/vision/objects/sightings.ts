import { grown } from '../box.ts';
import { differs, differsByShade, isShadeOf, shiftedShare } from '../difference.ts';
import { newEdges, newOutline } from '../edges.ts';
import type { Film } from '../footage/film.ts';
import { MIN_OBJECT_AREA } from '../footage/rest-watcher.ts';
import {
  deepestIn,
  dilated,
  eroded,
  piecesOf,
  has,
  overlap,
  partOf,
  ringOf,
  shareIn,
  shareOf,
  type Mask,
} from '../mask.ts';
import { best, ramp } from '../numbers.ts';
import { colouredLike, paletteLikeness, paletteOf, type Palette } from '../palette.ts';
import type { Picture } from '../picture.ts';
import type { Body } from './body.ts';
import type { Bracket } from './clear-frames.ts';
import { dateChange, secondsStill, unchangedShare, type Dates } from './dating.ts';
import type { Segment } from './look.ts';
import type { Looks } from './looks.ts';
import { spotsIn, withoutSpot, type Spot } from './spots.ts';
import { isShadow, surfaceAbout, unshaded, wholeAt, type Whole } from './whole.ts';

/** Something that seems to have left a place, or to have arrived in one. */
export interface Sighting extends Dates {
  readonly kind: 'left' | 'arrived';
  /** The frame that `mask` is from. */
  readonly frame: number;
  /** A frame that shows the place without it. */
  readonly emptyFrame: number;
  readonly mask: Mask;
  readonly palette: Palette;
  /** From 0 to 1: how surely it is an object at rest, and not a shadow, a sleeve or uncovered background. */
  readonly score: number;
  /** The share of it that could be a shadow. */
  readonly shade: number;
  /** Its place was seen at rest with no arm touching it. */
  readonly alone: boolean;
  readonly why?: string;
}

export interface Eyes {
  readonly film: Film;
  readonly looks: Looks;
  readonly body: Body;
}

const MIN_NEW_EDGES = 30;
const MOST_PROMPTS = 16;
const MIN_SCORE = 0.1;
const SEARCHED_SECONDS = 10;

/** Looks at each change of the resting scene for what left and what arrived. */
export async function findSightings(
  eyes: Eyes,
  brackets: readonly Bracket[],
  onProgress: (share: number) => void,
): Promise<Sighting[]> {
  const sightings: Sighting[] = [];
  for (const bracket of brackets) {
    const [before, after] = [await Side.of(eyes, bracket, 'left'), await Side.of(eyes, bracket, 'arrived')];
    const found = [...(await before.recognise(sightings)), ...(await before.search()), ...(await after.search())];
    for (const sighting of found) if (sighting.score >= MIN_SCORE) addOnce(sightings, sighting);
    onProgress(bracket.change.frame / Math.max(1, eyes.film.lastFrame));
  }
  return sightings;
}

/**
 * Looks for the other end of a move by the colours of the end that is known.
 * This parts things that settled together and were taken for one.
 */
export async function findCounterparts(eyes: Eyes, brackets: readonly Bracket[], known: Sighting): Promise<Sighting[]> {
  const { film } = eyes;
  const [kind, from, until] =
    known.kind === 'left'
      ? (['arrived', known.lastOld, film.shifted(known.firstNew, SEARCHED_SECONDS)] as const)
      : ([
          'left',
          film.shifted(known.lastOld, -SEARCHED_SECONDS),
          film.shifted(known.firstNew, SEARCHED_SECONDS),
        ] as const);
  const found: Sighting[] = [];
  for (const bracket of brackets) {
    if (
      bracket.change.frame < from ||
      bracket.change.frame > until ||
      (bracket.before >= known.firstNew && kind === 'left')
    )
      continue;
    const sighting = await (await Side.of(eyes, bracket, kind)).seek(known);
    if (sighting && sighting.score >= MIN_SCORE) addOnce(found, sighting);
  }
  return found;
}

/** Whether two sightings' dates allow them to have happened at once. */
export const coincide = (a: Dates, b: Dates): boolean => a.lastOld < b.firstNew && b.lastOld < a.firstNew;

/** One object often settles in several pieces, each of which leads to it. */
function addOnce(sightings: Sighting[], next: Sighting): void {
  const index = sightings.findLastIndex(
    (known) =>
      known.kind === next.kind &&
      coincide(known, next) &&
      overlap(known.mask, next.mask) > 0.6 * Math.min(known.mask.area, next.mask.area),
  );
  const worth = ({ score, mask, shade }: Sighting): number => score * (mask.area * (1 - 0.9 * shade)) ** 0.3;
  if (index < 0) sightings.push(next);
  else sightings[index] = { ...best([sightings[index], next], worth)!, alone: next.alone || sightings[index].alone };
}

/** One side of a change: the picture in which a thing would show, against the one in which it would not. */
class Side {
  private readonly eyes: Eyes;
  private readonly bracket: Bracket;
  private readonly kind: Sighting['kind'];
  private readonly frame: number;
  private readonly emptyFrame: number;
  private readonly shown: Picture;
  private readonly other: Picture;

  private constructor(eyes: Eyes, bracket: Bracket, kind: Sighting['kind'], pictures: Picture[]) {
    this.eyes = eyes;
    this.bracket = bracket;
    this.kind = kind;
    [this.frame, this.emptyFrame] = kind === 'left' ? [bracket.before, bracket.after] : [bracket.after, bracket.before];
    [this.shown, this.other] = kind === 'left' ? pictures : pictures.toReversed();
  }

  static async of(eyes: Eyes, bracket: Bracket, kind: Sighting['kind']): Promise<Side> {
    return new Side(eyes, bracket, kind, [
      await eyes.film.picture(bracket.before),
      await eyes.film.picture(bracket.after),
    ]);
  }

  /** The things seen to arrive earlier that this change takes away. Their masks are known, so SAM is not needed. */
  async recognise(earlier: readonly Sighting[]): Promise<Sighting[]> {
    const { film } = this.eyes;
    const found: Sighting[] = [];
    for (const known of earlier) {
      const { kind, score, mask, frame, firstNew } = known;
      if (kind !== 'arrived' || score < 0.5 || firstNew > this.frame || shareIn(mask, this.bracket.change.mask) < 0.4)
        continue;
      if (this.changedShare(mask) < 0.75 || (await unchangedShare(film, mask, frame, this.frame)) < 0.7) continue;
      const dates = await dateChange(film, mask, this.frame, this.emptyFrame);
      found.push({
        ...known,
        ...dates,
        kind: 'left',
        frame: this.frame,
        emptyFrame: this.emptyFrame,
        score: 0.9 * score,
        why: 'known',
      });
    }
    return found;
  }

  async search(): Promise<Sighting[]> {
    const { shown, other } = this;
    const { film, looks } = this.eyes;
    const region = dilated(this.bracket.change.mask, 2, film.whole);
    const edges = newEdges(shown, other, region);
    if (edges.area < MIN_NEW_EDGES) return [];
    const nearEdges = dilated(edges, 10, film.whole);
    let unexplained = partOf(region, (x, y) => has(nearEdges, x, y) && differs(shown, other, x, y));
    const surface = surfaceAbout(other, edges.box);
    const deepestSpot = (mask: Mask): Spot | undefined => best(spotsIn(mask), ({ depth }) => depth);
    const found: Sighting[] = [];
    for (let prompt = 0; prompt < MOST_PROMPTS; prompt++) {
      const spot = deepestSpot(unshaded(shown, surface, unexplained)) ?? deepestSpot(unexplained);
      if (!spot) break;
      const look = await looks.at(this.frame, edges.box, 0.7);
      const prompts = {
        points: [spot.point],
        hints: [spot.piece.box],
        partOf: (segment: Segment) => this.changedPart(segment),
      };
      const { choice, readings } = await wholeAt(look, shown, surface, prompts, (segment) => this.novelty(segment));
      if (process.env.DEBUGS)
        console.error(
          this.kind,
          film.timeOf(this.frame).toFixed(1),
          film.timeOf(this.emptyFrame).toFixed(1),
          spot.point.map(Math.round),
          readings
            .map(
              (r) =>
                `${r.mask.area}:q${r.quality.toFixed(2)}f${r.fit.toFixed(2)}c${this.changedShare(r.mask).toFixed(1)}${r.cutOff ? 'C' : ''}${r === choice ? '*' : ''}`,
            )
            .join(' '),
        );
      const spent =
        choice && choice.fit > 0.3
          ? [choice]
          : readings.filter(
              ({ quality, mask }) => quality > 0.75 && this.changedShare(mask) < 0.2 !== this.isHand(mask),
            );
      unexplained = withoutSpot(
        unexplained,
        spot,
        spent.map(({ mask }) => mask),
      );
      if (choice) found.push(await this.sightingOf(choice, readings));
    }
    return found;
  }

  /** The thing here that has the colours and roughly the size of another sighting. */
  async seek({ palette, mask: model }: Sighting): Promise<Sighting | undefined> {
    const { shown, other } = this;
    const { film, looks } = this.eyes;
    const changed = partOf(dilated(this.bracket.change.mask, 2, film.whole), (x, y) => differs(shown, other, x, y));
    const spots = spotsIn(colouredLike(shown, changed, palette));
    const spot = spots.find(({ piece }) => piece.area > 0.15 * model.area && piece.area < 4 * model.area);
    if (!spot || newEdges(shown, other, dilated(spot.piece, 2, film.whole)).area < MIN_NEW_EDGES) return undefined;
    const fitOf = (segment: Segment): number => {
      const fit = segment.mask.area < 4 * model.area ? this.novelty(segment) : 0;
      return fit && fit * ramp(paletteLikeness(palette, paletteOf(shown, segment.mask)), 0.6, 0.9);
    };
    const look = await looks.at(this.frame, spot.piece.box, 0.7);
    const prompts = {
      points: [spot.point],
      hints: [grown(spot.piece.box, 1)],
      partOf: (segment: Segment) => this.changedPart(segment),
    };
    const { choice, readings } = await wholeAt(look, shown, surfaceAbout(other, spot.piece.box), prompts, fitOf);
    return choice && this.sightingOf(choice, readings);
  }

  /** SAM takes a stack of one colour for one thing. What came or went is the part of it that changed. */
  private changedPart({ mask, quality, cutOff }: Segment): Mask | undefined {
    const { shown, other } = this;
    if (quality < 0.7 || cutOff || this.eyes.body.reachesEdge(mask)) return undefined;
    const changed = partOf(mask, (x, y) => differs(shown, other, x, y, 2));
    if (changed.area < 0.15 * mask.area || changed.area > 0.7 * mask.area) return undefined;
    const [core] = piecesOf(eroded(changed, 2));
    return core && dilated(core, 2, mask.box);
  }

  private changedShare(mask: Mask): number {
    return shareOf(mask, (x, y) => differs(this.shown, this.other, x, y, 0.4));
  }

  private isHand(mask: Mask): boolean {
    return this.eyes.body.handIn(this.frame, this.shown, mask) >= 0.5;
  }

  /** An object that is in one picture and not the other fills its mask with change, and has an outline in that one alone. */
  private novelty({ mask, quality, cutOff }: Segment): number {
    if (cutOff || mask.area < MIN_OBJECT_AREA) return 0;
    const changed = ramp(this.changedShare(mask), 0.45, 0.85);
    const fit =
      changed && changed * ramp(newOutline(this.shown, this.other, mask), 0.3, 0.75) * ramp(quality, 0.15, 0.7);
    return fit < MIN_SCORE || this.isHand(mask) ? 0 : fit;
  }

  private async sightingOf(choice: Whole, readings: readonly Whole[]): Promise<Sighting> {
    const { mask, fit } = choice;
    const { kind, frame, emptyFrame, shown, other } = this;
    const { film, body } = this.eyes;
    const palette = paletteOf(shown, mask);
    const dimmed = shareOf(mask, (x, y) =>
      isShadeOf(shown.data, (y * shown.width + x) * 3, other.data, (y * shown.width + x) * 3),
    );
    const shade = Math.max(choice.shade, dimmed);
    const relit = shareOf(mask, (x, y) => differsByShade(shown, other, x, y));
    const larger = readings.filter(
      (whole) => whole.quality > 0.6 && whole.mask.area > 1.5 * mask.area && shareIn(mask, whole.mask) > 0.8,
    );
    const isLimb = ({ mask, cutOff }: Whole): boolean =>
      this.isHand(mask) || ((cutOff || body.reachesEdge(mask)) && this.changedShare(mask) > 0.5);
    const isItsWhole = (whole: Whole): boolean =>
      whole.quality > 0.8 && !whole.cutOff && paletteLikeness(palette, paletteOf(shown, whole.mask)) > 0.8;
    const ring = ringOf(mask, 3, 7, film.whole);
    const changedRing = partOf(ring, (x, y) => differs(shown, other, x, y) && !differsByShade(shown, other, x, y));
    const joined = body.reachesEdge(mask) || changedRing.area * body.skinIn(shown, changedRing) > 0.12 * ring.area;
    const doubts = {
      limb: larger.some(isLimb) ? 0.6 : 0,
      // The face of a block that its twin covers or uncovers changes in brightness alone.
      face: larger.some(isItsWhole) ? 0.1 + 0.6 * ramp(relit, 0.5, 0.8) : 0,
      hand: body.handIn(frame, shown, mask),
      arm: joined ? 0.7 * ramp(body.skinIn(shown, mask), 0.5, 0.8) : 0,
      edge: body.reachesEdge(mask) ? 0.3 : 0,
      moving: 0.6 * ramp(await secondsStill(film, mask, frame), 0.5, 0),
      crowded: 0.5 * ramp(changedRing.area / ring.area, 0.25, 0.7),
      // A thing that was only nudged, or seen from a little aside by a hand-held camera, is still there.
      slipped: ramp(shiftedShare(shown, other, dilated(mask, 2, film.whole), 7), 0.7, 0.9),
      shadow: (isShadow(shown, { ...choice, shade }) ? 0.55 : 0.3) * ramp(shade, 0.7, 0.9),
      thin: 0.6 * ramp(deepestIn(mask).depth, 6, 2),
    };
    const score = Object.values(doubts).reduce((left, doubt) => left * (1 - doubt), fit);
    const dates = score < MIN_SCORE ? { lastOld: 0, firstNew: 0 } : await dateChange(film, mask, frame, emptyFrame);
    const why =
      `f${fit.toFixed(2)} ${this.bracket.change.alone ? 'A' : ''} ` +
      Object.entries(doubts)
        .filter(([, v]) => v > 0.05)
        .map(([k, v]) => k.slice(0, 2) + v.toFixed(1).slice(1))
        .join(' ');
    return { kind, frame, emptyFrame, mask, palette, score, shade, alone: this.bracket.change.alone, ...dates, why };
  }
}
