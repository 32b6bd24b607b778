import type { Camera } from '../../plan/camera.ts';
import type { Bounds } from '../../plan/cell.ts';
import type { Pose } from '../../plan/pose.ts';
import type { Vec3 } from '../../plan/space.ts';
import { eachIn, type XY } from '../box.ts';
import { colourGap } from '../find/smooth.ts';
import { tableAt } from '../find/solid.ts';
import type { Survey } from '../find/survey.ts';
import { boxAround, tableIn } from '../find/terrain.ts';
import type { Frame } from '../frame.ts';
import { median } from '../numbers.ts';
import type { Box } from '../picture.ts';

export interface Capsule {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly radius: number;
}

/** What a pixel shows. */
export const [NOTHING, HOLE, ARM, LOW, RAISED] = [0, 1, 2, 3, 4];

/** Things that straddle the workspace's edge are still seen whole. */
const MARGIN = 0.06;
/** Covers noise, and a body that is not quite its capsules. */
const ARM_MARGIN = 0.008;
/** A reading is above the table at this many times the median error. */
const RISE = 6;
const LEAST_RISE = 0.004;
/** A hole is filled from its rim, this many pixels in, along colours that differ by no more than this. */
const WIDEST_FILL = 10;
const SAME_COLOUR = 30;

/** A frame as points in the base frame. A pixel is known by its index in reading order. */
export class Scan {
  readonly camera: Camera;
  readonly rgb: Uint8Array;
  readonly table: Survey['table'];
  /** The pixels that can show the workspace. Each has four neighbours on every side. */
  readonly box: Box;
  readonly steps: readonly number[];
  readonly shows: Uint8Array;
  readonly points: Float32Array;
  readonly depth: Float32Array;
  /** How many pixels from a reading the point was guessed. 0 where it was measured. */
  readonly guessed: Uint8Array;
  /** The least height that is not noise, at a depth of one metre. It grows with the square of the depth. */
  readonly #rise: number;

  constructor(
    frame: Frame,
    pose: Pose,
    workspace: Bounds,
    without: readonly Capsule[],
    table = tableIn(frame, pose, workspace),
  ) {
    const { width, height } = frame.intrinsics;
    this.camera = { ...frame.intrinsics, position: pose.position, rotation: pose.rotation };
    this.rgb = frame.picture.data;
    this.table = table;
    const [low, high] = [this.tableAt([workspace.min[0], workspace.min[1]]), workspace.max[2]].map((level) =>
      boxAround(this.camera, workspace, level),
    );
    this.box = {
      left: Math.min(low.left, high.left),
      top: Math.min(low.top, high.top),
      right: Math.max(low.right, high.right),
      bottom: Math.max(low.bottom, high.bottom),
    };
    this.steps = [1, -1, width, -width];
    this.shows = new Uint8Array(width * height);
    this.guessed = new Uint8Array(width * height);
    this.depth = frame.depth.slice();
    this.points = new Float32Array(3 * width * height).fill(NaN);

    const dips = this.#read(workspace);
    this.#rise = RISE * median(dips) || 0;
    const holes: number[] = [];
    this.each((at) => {
      if (this.shows[at] === HOLE) holes.push(at);
      if (this.shows[at] !== LOW || this.heightAt(at) < this.riseAt(at)) return;
      this.shows[at] = without.some((capsule) => this.#isIn(capsule, at)) ? ARM : RAISED;
    });
    this.#fill(holes);
  }

  tableAt(place: XY): number {
    return tableAt(this.table, place);
  }

  heightAt(at: number): number {
    const { points, table } = this;
    return points[3 * at + 2] - table.height - table.slope[0] * points[3 * at] - table.slope[1] * points[3 * at + 1];
  }

  riseAt(at: number): number {
    return Math.max(LEAST_RISE, this.#rise * this.depth[at] ** 2);
  }

  /** Whether two neighbours lie on one surface, which may be seen at a glancing angle. */
  joins(a: number, b: number): boolean {
    return Math.abs(this.depth[a] - this.depth[b]) < 0.003 + (6 * this.depth[a]) / this.camera.fx;
  }

  /** Slides a pixel's point along its ray to a height above the table. */
  setHeight(at: number, height: number): void {
    const [x, y, z] = this.camera.position;
    const above = z - this.tableAt([x, y]);
    this.#place(at, 1);
    this.#place(at, (height - above) / (this.heightAt(at) - above));
  }

  each(visit: (at: number) => void): void {
    eachIn(this.box, this.camera.width, visit);
  }

  /** Takes from `free` the pixels that are joined to a seed through others that pass a test. */
  flood(seed: number, free: Uint8Array, admits: (at: number) => boolean = () => true): number[] {
    const pixels = [seed];
    free[seed] = 0;
    for (const at of pixels) {
      for (const step of this.steps) {
        if (!free[at + step] || !this.joins(at, at + step) || !admits(at + step)) continue;
        free[at + step] = 0;
        pixels.push(at + step);
      }
    }
    return pixels;
  }

  #place(at: number, depth: number): void {
    const { width, fx, fy, cx, cy, position, rotation: m } = this.camera;
    const row = (at / width) | 0;
    const right = (at - row * width - cx) / fx;
    const down = (row - cy) / fy;
    this.depth[at] = depth;
    this.points[3 * at] = position[0] + depth * (m[0] * right + m[1] * down + m[2]);
    this.points[3 * at + 1] = position[1] + depth * (m[3] * right + m[4] * down + m[5]);
    this.points[3 * at + 2] = position[2] + depth * (m[6] * right + m[7] * down + m[8]);
  }

  /** Gives a sample of how far readings dip under the table, which is all noise. */
  #read({ min, max }: Bounds): number[] {
    const { depth, points, shows } = this;
    const dips: number[] = [];
    this.each((at) => {
      if (!(depth[at] > 0 && depth[at] < Infinity)) {
        shows[at] = HOLE;
        return;
      }
      this.#place(at, depth[at]);
      const x = points[3 * at];
      const y = points[3 * at + 1];
      const height = this.heightAt(at);
      if (x < min[0] - MARGIN || x > max[0] + MARGIN || y < min[1] - MARGIN || y > max[1] + MARGIN) return;
      if (height < -0.02) return;
      shows[at] = LOW;
      if (height < 0 && at % 23 === 0) dips.push(-height / depth[at] ** 2);
    });
    return dips;
  }

  #isIn({ from, to, radius }: Capsule, at: number): boolean {
    const x = this.points[3 * at] - from[0];
    const y = this.points[3 * at + 1] - from[1];
    const z = this.points[3 * at + 2] - from[2];
    const dx = to[0] - from[0];
    const dy = to[1] - from[1];
    const dz = to[2] - from[2];
    const share = Math.min(1, Math.max(0, (x * dx + y * dy + z * dz) / (dx * dx + dy * dy + dz * dz) || 0));
    return (x - share * dx) ** 2 + (y - share * dy) ** 2 + (z - share * dz) ** 2 < (radius + ARM_MARGIN) ** 2;
  }

  /** Depth is lost along edges and colour is not, so a hole takes the height of the neighbour that it looks like. */
  #fill(holes: readonly number[]): void {
    const { shows, guessed, rgb, steps } = this;
    let rim = holes;
    for (let ring = 1; ring <= WIDEST_FILL; ring++) {
      const next: number[] = [];
      for (const at of rim) {
        let from = -1;
        let least = SAME_COLOUR;
        for (const step of shows[at] === HOLE ? steps : []) {
          if (shows[at + step] <= HOLE || guessed[at + step] === ring) continue;
          const gap = colourGap(rgb, at, at + step);
          if (gap < least) [from, least] = [at + step, gap];
        }
        if (from < 0) continue;
        this.setHeight(at, this.heightAt(from));
        // Near the camera's own height, a level guess runs far away.
        if (!this.joins(from, at)) this.#place(at, this.depth[from]);
        shows[at] = shows[from];
        guessed[at] = ring;
        for (const step of steps) if (shows[at + step] === HOLE) next.push(at + step);
      }
      rim = next;
    }
  }
}
