import { grown, longSideOf, shared, widthOf, type XY } from '../box.ts';
import { isShadeOf, tintGap, unlikeness } from '../difference.ts';
import { edgeAt, edgedShare } from '../edges.ts';
import { MIN_OBJECT_AREA } from '../footage/rest-watcher.ts';
import { coreOf } from '../palette.ts';
import { agreement, shareOf, eachPixel, eroded, has, partOf, piecesOf, type Mask } from '../mask.ts';
import { best, median, ramp } from '../numbers.ts';
import type { Box, Picture } from '../picture.ts';
import type { Look, Segment } from './look.ts';

export interface Whole extends Segment {
  /** From 0 to 1: the caller's own measure of how well it is what they seek. */
  readonly fit: number;
  /** The share of it that could be the surface in shadow. */
  readonly shade: number;
  readonly worth: number;
}

/** The commonest colour about a box, which is that of the surface under it. */
export function surfaceAbout({ width, height, data }: Picture, box: Box): number[] {
  const about = shared(grown(box, Math.min(60, longSideOf(box))), { left: 0, top: 0, right: width, bottom: height });
  return [0, 1, 2].map((channel) => {
    const values: number[] = [];
    for (let y = about.top; y < about.bottom; y += 3) {
      for (let x = about.left; x < about.right; x += 3) values.push(data[(y * width + x) * 3 + channel]);
    }
    return median(values);
  });
}

/** The part of a mask that cannot be the surface in shadow. */
export const unshaded = ({ width, data }: Picture, surface: readonly number[], mask: Mask): Mask =>
  partOf(mask, (x, y) => !isShadeOf(data, (y * width + x) * 3, surface, 0));

/** A shadow has the tint of the surface, and no edges inside it. */
export const isShadow = (picture: Picture, { mask, shade }: Whole): boolean =>
  shade > 0.7 && shareOf(eroded(mask, 3), (x, y) => edgeAt(picture, x, y) > 0.7) < 0.04;

/** The mask's share of its convex hull. Two things taken for one leave notches between them. */
export function convexityOf(mask: Mask): number {
  const { left, top, right, bottom } = mask.box;
  const sideArea = (edgeAt: (y: number) => number): number => {
    const hull: XY[] = [];
    for (let y = top; y < bottom; y++) {
      const x = edgeAt(y);
      while (hull.length > 1) {
        const [[x0, y0], [x1, y1]] = hull.slice(-2);
        if ((x1 - x0) * (y - y0) > (x - x0) * (y1 - y0)) break;
        hull.pop();
      }
      hull.push([x, y]);
    }
    const ends = (hull[0][0] + hull[hull.length - 1][0]) / 2;
    return hull
      .slice(1)
      .reduce((area, [x, y], index) => area + ((x + hull[index][0]) / 2) * (y - hull[index][1]), ends);
  };
  const stride = right - left;
  const row = (y: number): Uint8Array => mask.data.subarray((y - top) * stride, (y - top + 1) * stride);
  const toRight = sideArea((y) => row(y).lastIndexOf(1) + 1);
  const toLeft = sideArea((y) => (row(y).includes(1) ? -row(y).indexOf(1) : -stride));
  return Math.min(1, mask.area / (toRight + toLeft));
}

/**
 * Chooses among SAM's readings the one that is a whole object: not one face of it, and not it with its shadow.
 * `hints` are boxes that may frame it. Also gives every reading that was weighed.
 */
export async function wholeAt(
  look: Look,
  picture: Picture,
  surface: readonly number[],
  prompts: { points: readonly XY[]; hints: readonly Box[]; partOf?: (segment: Segment) => Mask | undefined },
  fitOf: (segment: Segment) => number,
): Promise<{ choice: Whole | undefined; readings: Whole[] }> {
  const readings: Whole[] = [];
  const weigh = (segment: Segment): void => {
    const fit = segment.mask.area > 0 ? fitOf(segment) : 0;
    if (fit === 0) return void readings.push({ ...segment, fit, shade: 0, worth: 0 });
    const solid = unshaded(picture, surface, segment.mask);
    const shade = 1 - solid.area / segment.mask.area;
    readings.push({ ...segment, fit, shade, worth: fit * wholeness(picture, surface, segment, solid) });
  };
  const leader = (): Whole | undefined =>
    best(
      readings.filter(({ fit }) => fit > 0),
      ({ worth }) => worth,
    );

  const drawn: Mask[] = [];
  for (const point of prompts.points) {
    for (const rough of await look.atPoint(point)) {
      if (drawn.some((mask) => agreement(mask, rough.mask) > 0.85)) continue;
      weigh(rough);
      if (rough.cutOff || rough.mask.area < MIN_OBJECT_AREA / 2) continue;
      // On small inputs SAM underrates its readings of a point. Asked again by box, it confirms those that are things.
      const redrawn = await look.inBox(grown(rough.mask.box, 1));
      weigh({ ...redrawn, quality: redrawn.quality * ramp(agreement(redrawn.mask, rough.mask), 0.3, 0.8) });
      drawn.push(redrawn.mask);
    }
  }
  // SAM finds something in any box, so one that no point suggested counts for less.
  const tryBox = async (box: Box, trust: number): Promise<void> => {
    const segment = await look.inBox(box);
    weigh({ ...segment, quality: trust * segment.quality });
  };
  for (const box of prompts.hints) await tryBox(box, 0.8);
  for (const reading of [...readings]) {
    const mask = prompts.partOf?.(reading);
    if (mask) weigh({ ...reading, mask, quality: 0.85 * reading.quality });
  }
  const shaded = leader();
  const [solid] = shaded && shaded.shade > 0.07 ? piecesOf(eroded(unshaded(picture, surface, shaded.mask), 1)) : [];
  if (solid) await tryBox(grown(solid.box, 1), shaded!.quality);
  return { choice: leader(), readings };
}

/** Larger is better, so long as it is one compact thing with an edge all round, and holds no table and no shadow. */
function wholeness(picture: Picture, surface: readonly number[], { mask, quality }: Segment, solid: Mask): number {
  const { width, data } = picture;
  const bare = shareOf(coreOf(mask), (x, y) => unlikeness(data, (y * width + x) * 3, surface, 0) < 0.3);
  const size = (solid.area + 0.4 * (mask.area - solid.area)) ** 0.35;
  const tinted = shareOf(solid, (x, y) => tintGap(data, (y * width + x) * 3, surface, 0) > 2) > 0.6;
  const clean = (1 - 0.7 * bare) * (1 - 0.9 * (tinted ? 1 - solid.area / mask.area : strayShade(mask, solid)));
  return size * clean * Math.sqrt(quality) * convexityOf(mask) ** 2 * (0.2 + edgedShare(picture, mask));
}

/** The share of a mask that is dim and has nothing solid above it. Dim pixels below a lit top may be the object's own sides. */
function strayShade(mask: Mask, solid: Mask): number {
  const roofed = new Uint8Array(widthOf(mask.box));
  let stray = 0;
  eachPixel(mask, (x, y) => {
    if (has(solid, x, y)) roofed[x - mask.box.left] = 1;
    else if (!roofed[x - mask.box.left]) stray++;
  });
  return stray / mask.area;
}
