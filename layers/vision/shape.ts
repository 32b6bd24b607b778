import { heightOf, widthOf, type XY } from './box.ts';
import { centreOf, eachPixel, maskOf, partOf, runsOf, type Mask } from './mask.ts';
import { sum } from './numbers.ts';
import { columnOf, rowOf, type Runs } from './runs.ts';

/** `right` lies just outside the run. */
function eachRun(runs: Runs, visit: (left: number, right: number, y: number) => void): void {
  for (let at = 0; at < runs.length; at += 2) visit(columnOf(runs[at]), columnOf(runs[at + 1]), rowOf(runs[at]));
}

/** The lower part of a mask, where a thing meets what it stands on. */
export function footOf(mask: Mask): Mask {
  const depth = Math.min(0.45 * heightOf(mask.box), 0.55 * widthOf(mask.box));
  return partOf(mask, (_, y) => y >= mask.box.bottom - Math.max(1, depth));
}

/** The upper part of a mask, which is the last to be hidden by what stands in front. */
export const topOf = (mask: Mask): Mask => partOf(mask, (_, y) => y < mask.box.top + 0.3 * heightOf(mask.box));

/** The direction of the long axis in degrees, clockwise from level, and how many times longer than wide it is. */
export function axisOf(mask: Mask): { degrees: number; elongation: number } {
  const [centreX, centreY] = centreOf(mask);
  // Each pixel is a unit square, whose own variance is 1/12.
  let [xx, xy, yy] = [mask.area / 12, 0, mask.area / 12];
  eachPixel(mask, (x, y) => {
    const dx = x + 0.5 - centreX;
    const dy = y + 0.5 - centreY;
    xx += dx * dx;
    xy += dx * dy;
    yy += dy * dy;
  });
  const spread = Math.hypot(xx - yy, 2 * xy);
  return {
    degrees: (Math.atan2(2 * xy, xx - yy) * 90) / Math.PI,
    elongation: Math.sqrt((xx + yy + spread) / (xx + yy - spread)),
  };
}

/** How many pixels a mask reaches from a point along a unit vector. */
export function reachOf(mask: Mask, from: XY, way: XY): number {
  let reach = -Infinity;
  eachPixel(mask, (x, y) => {
    reach = Math.max(reach, (x + 0.5 - from[0]) * way[0] + (y + 0.5 - from[1]) * way[1]);
  });
  return reach + 0.5;
}

/** The mask's share of the tightest rectangle about it, at any angle. That of an ellipse is 0.79. */
export function squarenessOf(mask: Mask): number {
  const spanAlong = (angle: number): number =>
    sum([1, -1].map((way) => reachOf(mask, [0, 0], [way * Math.cos(angle), way * Math.sin(angle)])));
  const angles = Array.from({ length: 18 }, (_, step) => (step * Math.PI) / 36);
  return mask.area / Math.min(...angles.map((angle) => spanAlong(angle) * spanAlong(angle + Math.PI / 2)));
}

const HULL_SIDES = 24;

/** Very nearly the convex hull: the tightest polygon about a mask whose sides face in evenly spread directions. */
export function hullOf(mask: Mask): Mask {
  const runs = runsOf(mask);
  const sides = Array.from({ length: HULL_SIDES }, (_, side) => {
    const [dx, dy] = [Math.cos((2 * Math.PI * side) / HULL_SIDES), Math.sin((2 * Math.PI * side) / HULL_SIDES)];
    let reach = -Infinity;
    eachRun(runs, (left, right, y) => (reach = Math.max(reach, left * dx + y * dy, (right - 1) * dx + y * dy)));
    return { dx, dy, reach };
  });
  return maskOf(mask.box, (x, y) => sides.every(({ dx, dy, reach }) => x * dx + y * dy <= reach));
}

/** The mask's share of its convex hull. Two things taken for one leave notches between them. */
export function convexityOf(mask: Mask): number {
  const { left, top, right, bottom } = mask.box;
  const sideArea = (edgeAt: (y: number) => number): number => {
    const hull: XY[] = [];
    for (let y = top; y < bottom; y++) {
      const x = edgeAt(y);
      while (hull.length > 1) {
        const first = hull[hull.length - 2];
        const last = hull[hull.length - 1];
        if ((last[0] - first[0]) * (y - first[1]) > (x - first[0]) * (last[1] - first[1])) break;
        hull.pop();
      }
      hull.push([x, y]);
    }
    const ends = (hull[0][0] + hull[hull.length - 1][0]) / 2;
    return hull
      .slice(1)
      .reduce((area, [x, y], index) => area + ((x + hull[index][0]) / 2) * (y - hull[index][1]), ends);
  };
  const lefts = new Int32Array(bottom - top).fill(right);
  const rights = new Int32Array(bottom - top).fill(left);
  eachRun(runsOf(mask), (from, to, y) => {
    lefts[y - top] = Math.min(lefts[y - top], from);
    rights[y - top] = to;
  });
  const toRight = sideArea((y) => rights[y - top] - left);
  const toLeft = sideArea((y) => left - lefts[y - top]);
  return Math.min(1, mask.area / (toRight + toLeft));
}
