import { areaOf, around, windowAbout, distance, gapBetween, grown, heightOf, longSideOf, type XY } from '../box.ts';
import { differs, isShadeOf, tintGap, unlikeness } from '../difference.ts';
import { edgeAt, edgedShare } from '../edges.ts';
import { framesBetween } from '../footage/film.ts';
import { MIN_OBJECT_AREA } from '../footage/rest-watcher.ts';
import { centreOf, deepestIn, dilated, eroded, filled, has, holds, maskOf, overlap, partOf, shareIn, shareOf, without, type Mask } from '../mask.ts';
import { best, ramp } from '../numbers.ts';
import type { Box, Picture } from '../picture.ts';
import type { Look, Segment } from './look.ts';
import type { Roster } from './roster.ts';
import type { Eyes, Sighting } from './sightings.ts';
import { spotsIn, withoutSpot } from './spots.ts';
import { isShadow, surfaceAbout, wholeAt } from './whole.ts';

const MOST_PROMPTS = 12;
const MIN_OBJECTNESS = 0.25;

/** The lower part of a mask, where a thing meets what it stands on. */
export const footOf = (mask: Mask): Mask => partOf(mask, (_, y) => y >= mask.box.bottom - 0.45 * heightOf(mask.box));

/** Finds the things that never moved, around the place of one that did, and adds them to the roster. */
export class NeighbourSearch {
  private readonly eyes: Eyes;
  private readonly roster: Roster;
  private readonly place: Mask;
  own: Mask[] = [];
  private readonly frame: number;
  private readonly picture: Picture;
  private readonly surface: number[];

  private constructor(eyes: Eyes, roster: Roster, place: Mask, frame: number, picture: Picture) {
    this.eyes = eyes;
    this.roster = roster;
    this.place = place;
    this.frame = frame;
    this.picture = picture;
    this.surface = surfaceAbout(picture, grown(place.box, longSideOf(place.box)));
  }

  static async about(eyes: Eyes, roster: Roster, { mask, kind, emptyFrame }: Sighting): Promise<NeighbourSearch> {
    const { film } = eyes;
    // Any frame will do in which the place is empty, so take the one where the arm hides least around it.
    const frames = framesBetween(emptyFrame, film.shifted(emptyFrame, kind === 'arrived' ? -15 : 15));
    const [near, wide] = [grown(mask.box, longSideOf(mask.box)), grown(mask.box, 3 * longSideOf(mask.box))];
    const covering = (frame: number): Mask[] => roster.masksAt(film.timeOf(frame)).filter((other) => overlap(other, mask) > 0);
    const allowed = covering(emptyFrame);
    const usable = frames.filter((frame, index) => index % 2 === 0 && covering(frame).every((other) => allowed.includes(other)));
    const clearness = (frame: number): number =>
      -(film.clutterIn(frame, near) + film.clutterIn(frame, wide) + 0.001 * Math.abs(film.timeOf(frame) - film.timeOf(emptyFrame)));
    const frame = best(usable, clearness) ?? emptyFrame;
    return new NeighbourSearch(eyes, roster, mask, frame, await film.picture(frame));
  }

  private get known(): Mask[] {
    return this.roster.masksAt(this.eyes.film.timeOf(this.frame));
  }

  /** Looks for what lies under the place, unless that is a known thing. */
  async beneath(): Promise<void> {
    const foot = footOf(this.place);
    if (this.known.some((mask) => shareIn(foot, mask) > 0.4)) return;
    const [x, y] = centreOf(foot);
    const points: XY[] = [[x, y], [x, (y + 2 * foot.box.bottom) / 3], centreOf(this.place)];
    const isUnder = (mask: Mask): boolean => overlap(foot, filled(mask)) > 0.15 * Math.min(foot.area, mask.area);
    const patch = spotsIn(this.standingOut()).find(({ piece }) => isUnder(piece))?.piece;
    await this.identify(points, patch, isUnder);
  }

  /** Looks at what stands out from the table, nearest first, until the rest are too far to matter. */
  async beside(): Promise<void> {
    const { box } = this.place;
    let unexplained = this.standingOut();
    const centre = centreOf(this.place);
    for (let prompt = 0; prompt < MOST_PROMPTS; prompt++) {
      const spot = best(spotsIn(unexplained), ({ point }) => -distance(point, centre));
      const others = this.known.filter((mask) => !this.own.includes(mask));
      const nearest = Math.min(...others.map((mask) => gapBetween(mask.box, box)));
      if (!spot || gapBetween(spot.piece.box, box) > 1.5 * nearest + 1.5 * longSideOf(box)) break;
      const spent = await this.identify([spot.point], spot.piece, (mask) => holds(filled(mask), spot.point));
      unexplained = withoutSpot(unexplained, spot, spent);
    }
  }

  /**
   * Adds the object that the points show, if they show one, and gives the masks that need no further prompt.
   * `patch` is what stands out from the table there.
   */
  private async identify(points: XY[], patch: Mask | undefined, wanted: (mask: Mask) => boolean): Promise<Mask[]> {
    const { film, looks } = this.eyes;
    const known = this.known;
    const fitOf = (segment: Segment): number => {
      const fit = this.objectness(segment, known);
      return fit >= MIN_OBJECTNESS && wanted(segment.mask) ? fit : 0;
    };
    const hints = patch && areaOf(patch.box) < 0.3 * areaOf(film.whole) ? [patch.box] : [];
    const side = 2 * longSideOf(this.place.box);
    const subject = hints.reduce(around, windowAbout(points[0], { width: side, height: side }, film.canvas));
    const search = (look: Look): ReturnType<typeof wholeAt> => wholeAt(look, this.picture, this.surface, { points, hints }, fitOf);
    const look = await looks.at(this.frame, subject, 0.4);
    let { choice, readings } = await search(look);
    // A tray may be larger than the window. So is the table, but that fills it.
    const spill = readings.find(
      ({ cutOff, quality, mask }) => cutOff && quality > 0.6 && mask.area < 0.55 * areaOf(look.window) && wanted(mask),
    );
    if (spill) {
      const wider = await search(await looks.at(this.frame, spill.mask.box, 0.8));
      if ((wider.choice?.worth ?? 0) > (choice?.worth ?? 0)) ({ choice, readings } = wider);
    }
    if (process.env.DEBUGN) console.error('nb', this.frame, points[0].map(Math.round), readings.map((r) => `${r.mask.area}:q${r.quality.toFixed(2)}f${r.fit.toFixed(2)}s${r.shade.toFixed(1)}${r.cutOff ? 'C' : ''}${r === choice ? '*' : ''}`).join(' '));
    if (!choice) return readings.filter(({ quality }) => quality > 0.7).map(({ mask }) => mask);
    if (!isShadow(this.picture, choice) && (await this.lasts(choice.mask))) this.roster.add(filled(choice.mask), this.frame);
    return [choice.mask];
  }

  private objectness({ mask, quality, cutOff }: Segment, known: readonly Mask[]): number {
    const { film, body } = this.eyes;
    const sides = (['left', 'top', 'right', 'bottom'] as const).filter((side) => Math.abs(mask.box[side] - film.whole[side]) <= 1);
    const scenery = cutOff || sides.length > 1 || mask.area > 0.2 * areaOf(film.whole);
    if (scenery || quality < 0.3 || mask.area < Math.max(MIN_OBJECT_AREA, 0.12 * this.place.area)) return 0;
    // A known thing may lie on a new one, but makes up only a small part of it.
    if (known.some((other) => shareIn(mask, other) > 0.4)) return 0;
    const outlined = edgedShare(this.picture, mask);
    const thick = ramp(deepestIn(filled(mask)).depth / longSideOf(mask.box), 0.03, 0.08);
    const { width, data } = this.picture;
    const bare = shareOf(mask, (x, y) => tintGap(data, (y * width + x) * 3, this.surface, 0) < 0.6 && edgeAt(this.picture, x, y) < 0.5);
    // What is as plain as the table, and of its tint, needs a clear edge nearly all round.
    const edged = bare > 0.5 ? ramp(outlined, 0.6, 0.95) : ramp(outlined, 0.35, 0.8);
    return ramp(quality, 0.3, 0.8) * edged * thick * (1 - body.handIn(this.frame, this.picture, mask));
  }

  /** Whether a mask looks the same at other times too, as an arm and its shadow do not. */
  private async lasts(mask: Mask): Promise<boolean> {
    const { film } = this.eyes;
    const others = new Set([-12, -8, -5, -3, -1.5, 1.5, 3, 5, 8, 12].map((seconds) => film.shifted(this.frame, seconds)));
    let [same, changed] = [0, 0];
    for (const frame of others) {
      const open = this.roster.masksAt(film.timeOf(frame)).reduce(without, without(mask, this.place));
      if (frame === this.frame || open.area < 0.3 * mask.area || film.clutterIn(frame, mask.box) > 0.15) continue;
      const picture = await film.picture(frame);
      if (shareOf(open, (x, y) => differs(picture, this.picture, x, y, 2)) < 0.4) same++;
      else changed++;
    }
    return same >= changed && film.clutterIn(this.frame, mask.box) < 0.5;
  }

  /** The pixels of a window that are unlike the table and its shadows, or crossed by edges, and in no known thing. */
  private standingOut(): Mask {
    const window = this.eyes.film.whole;
    const { picture, surface } = this;
    const { width, data } = picture;
    const unlike = maskOf(window, (x, y) => {
      const at = (y * width + x) * 3;
      return (unlikeness(data, at, surface, 0) > 0.8 && !isShadeOf(data, at, surface, 0)) || edgeAt(picture, x, y) > 0.6;
    });
    const closed = eroded(dilated(unlike, 2, window), 3);
    return this.known.reduce((rest, mask) => without(rest, dilated(mask, 2, window)), closed);
  }
}
