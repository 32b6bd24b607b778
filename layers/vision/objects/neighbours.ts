import { areaOf, around, windowAbout, distance, gapBetween, grown, heightOf, longSideOf, type XY } from '../box.ts';
import { differs, isShadeOf, tintGap, unlikeness } from '../difference.ts';
import { edgeAt, edgedShare } from '../edges.ts';
import { framesBetween } from '../footage/film.ts';
import { MIN_OBJECT_AREA } from '../footage/rest-watcher.ts';
import {
  centreOf,
  deepestIn,
  dilated,
  eroded,
  filled,
  has,
  holds,
  maskOf,
  overlap,
  partOf,
  shareIn,
  shareOf,
  without,
  type Mask,
} from '../mask.ts';
import { best, ramp } from '../numbers.ts';
import { coreOf } from '../palette.ts';
import type { Box, Picture } from '../picture.ts';
import type { Look, Segment } from './look.ts';
import type { Roster } from './roster.ts';
import type { Eyes, Sighting } from './sightings.ts';
import { spotsIn, withoutSpot, type Spot } from './spots.ts';
import { convexityOf, isShadow, surfaceAbout, wholeAt } from './whole.ts';

const MOST_PROMPTS = 12;
const MIN_OBJECTNESS = 0.33;

/** The lower part of a mask, where a thing meets what it stands on. */
export const footOf = (mask: Mask): Mask => partOf(mask, (_, y) => y >= mask.box.bottom - 0.45 * heightOf(mask.box));

interface Site extends Eyes {
  /** The commonest colour of the area worked in. */
  readonly table: readonly number[];
}

/** Adds to the roster the unmoved things under the place where a thing left or arrived, and those about where it arrived. */
export async function survey(eyes: Site, roster: Roster, thing: string, sighting: Sighting): Promise<void> {
  const search = await NeighbourSearch.about(eyes, roster, sighting);
  await search.beneath();
  const others = roster.masksAt(eyes.film.timeOf(sighting.firstNew), thing);
  const isHeldUp = others.some((other) => shareIn(footOf(sighting.mask), other) > 0.6);
  if (sighting.kind === 'arrived' && !isHeldUp) await search.beside(thing);
}

class NeighbourSearch {
  private readonly eyes: Site;
  private readonly roster: Roster;
  private readonly place: Mask;
  private readonly frame: number;
  private readonly picture: Picture;
  private readonly surface: number[];

  private constructor(eyes: Site, roster: Roster, place: Mask, frame: number, picture: Picture) {
    this.eyes = eyes;
    this.roster = roster;
    this.place = place;
    this.frame = frame;
    this.picture = picture;
    this.surface = surfaceAbout(picture, grown(place.box, longSideOf(place.box)));
  }

  static async about(eyes: Site, roster: Roster, { mask, kind, emptyFrame }: Sighting): Promise<NeighbourSearch> {
    const { film } = eyes;
    // Any frame will do in which the place is empty, so take the one where the arm hides least around it.
    const frames = framesBetween(emptyFrame, film.shifted(emptyFrame, kind === 'arrived' ? -15 : 15));
    const [near, wide] = [grown(mask.box, longSideOf(mask.box)), grown(mask.box, 3 * longSideOf(mask.box))];
    const covering = (frame: number): Mask[] =>
      roster.masksAt(film.timeOf(frame)).filter((other) => overlap(other, mask) > 0);
    const allowed = covering(emptyFrame);
    const usable = frames.filter(
      (frame, index) => index % 2 === 0 && covering(frame).every((other) => allowed.includes(other)),
    );
    const clearness = (frame: number): number =>
      -(
        film.clutterIn(frame, near) +
        film.clutterIn(frame, wide) +
        0.001 * Math.abs(film.timeOf(frame) - film.timeOf(emptyFrame))
      );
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
    const isUnder = (mask: Mask): boolean =>
      mask.area > 0.4 * this.place.area && overlap(foot, filled(mask)) > 0.15 * foot.area;
    const patch = spotsIn(this.standingOut()).find(({ piece }) => isUnder(piece))?.piece;
    await this.identify(points, patch, isUnder);
  }

  /** Looks at what stands out from the table, nearest first, until the rest are too far to matter. */
  async beside(thing: string): Promise<void> {
    const { film } = this.eyes;
    const { box } = this.place;
    let unexplained = this.standingOut();
    const centre = centreOf(this.place);
    for (let prompt = 0; prompt < MOST_PROMPTS; prompt++) {
      // A thing at the table's edge runs into whatever stands out behind it, so the near parts come first.
      const within = (sizes: number): Spot[] =>
        spotsIn(partOf(unexplained, (x, y) => distance([x, y], centre) < sizes * longSideOf(box)));
      const near = within(2.2);
      const spot = best(near.length > 0 ? near : spotsIn(unexplained), ({ point }) => -distance(point, centre));
      const others = this.roster.masksAt(film.timeOf(this.frame), thing);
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
    const search = (look: Look): ReturnType<typeof wholeAt> =>
      wholeAt(look, this.picture, this.surface, { points, hints }, fitOf);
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
    if (process.env.DEBUGN)
      console.error(
        'nb',
        this.frame,
        points[0].map(Math.round),
        readings
          .map(
            (r) =>
              `${r.mask.area}:q${r.quality.toFixed(2)}f${r.fit.toFixed(2)}s${r.shade.toFixed(1)}${r.cutOff ? 'C' : ''}${r === choice ? '*' : ''}`,
          )
          .join(' '),
      );
    if (!choice) return readings.filter(({ quality }) => quality > 0.7).map(({ mask }) => mask);
    if (!isShadow(this.picture, choice) && (await this.lasts(choice.mask)))
      this.roster.add(filled(choice.mask), this.frame);
    return [choice.mask];
  }

  private objectness({ mask, quality, cutOff }: Segment, known: readonly Mask[]): number {
    const { film, body } = this.eyes;
    const sides = (['left', 'top', 'right', 'bottom'] as const).filter(
      (side) => Math.abs(mask.box[side] - film.whole[side]) <= 1,
    );
    const scenery = cutOff || sides.length > 1 || mask.area > 0.2 * areaOf(film.whole);
    if (scenery || quality < 0.3 || mask.area < Math.max(MIN_OBJECT_AREA, 0.15 * this.place.area)) return 0;
    // A known thing may lie on a new one, but makes up only a small part of it.
    if (known.some((other) => shareIn(mask, other) > 0.4)) return 0;
    const outlined = edgedShare(this.picture, mask);
    const thick = ramp(deepestIn(filled(mask)).depth / longSideOf(mask.box), 0.03, 0.08);
    const { width, data } = this.picture;
    const shareLike = (colour: readonly number[]): number =>
      shareOf(coreOf(mask), (x, y) => {
        const at = (y * width + x) * 3;
        return isShadeOf(data, at, colour, 0) || unlikeness(data, at, colour, 0) < 0.6;
      });
    if (mask.area > 0.05 * areaOf(film.whole) && shareLike(this.eyes.table) > 0.6) return 0;
    const bare = shareLike(this.surface);
    // What could be the table or a shadow on it must be a fair size, compact, and have a clear edge nearly all round.
    const distinct =
      bare > 0.5
        ? ramp(outlined, 0.6, 0.9) * ramp(mask.area / this.place.area, 0.4, 0.7) * ramp(convexityOf(mask), 0.8, 0.92)
        : ramp(outlined, 0.35, 0.8);
    return ramp(quality, 0.3, 0.8) * distinct * thick * (1 - body.handIn(this.frame, this.picture, mask));
  }

  /** Whether a mask looks the same at other times too, as an arm and its shadow do not. */
  private async lasts(mask: Mask): Promise<boolean> {
    const { film } = this.eyes;
    const others = new Set([
      0,
      ...[-20, -12, -8, -5, -2, 2, 5, 8, 12, 20].map((seconds) => film.shifted(this.frame, seconds)),
    ]);
    let [same, changed] = [0, 0];
    for (const frame of others) {
      const open = this.roster.masksAt(film.timeOf(frame)).reduce(without, without(mask, this.place));
      if (frame === this.frame || open.area < 0.3 * mask.area || film.clutterIn(frame, mask.box) > 0.15) continue;
      const picture = await film.picture(frame);
      if (shareOf(open, (x, y) => differs(picture, this.picture, x, y, 1.5)) < 0.4) same++;
      else changed += frame === 0 ? 2 : 1;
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
      return (
        (unlikeness(data, at, surface, 0) > 0.8 && !isShadeOf(data, at, surface, 0)) || edgeAt(picture, x, y) > 0.6
      );
    });
    const closed = eroded(dilated(unlike, 2, window), 3);
    return this.known.reduce((rest, mask) => without(rest, dilated(mask, 2, window)), closed);
  }
}
