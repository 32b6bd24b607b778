import { project, toCameraFrame, type Camera } from '../../plan/camera.ts';
import type { Bounds } from '../../plan/cell.ts';
import { ShowtellError } from '../../plan/errors.ts';
import { transform, type Pose } from '../../plan/pose.ts';
import { dot, rotate, unrotate, UP, type Vec3 } from '../../plan/space.ts';
import { clamp, eachIn, grown, shared, wholeOf, type XY } from '../box.ts';
import type { Frame } from '../frame.ts';
import { median } from '../numbers.ts';
import type { Box, Picture } from '../picture.ts';
import { findPlane } from './plane.ts';
import { smoothed } from './smooth.ts';
import { tableAt } from './solid.ts';
import type { Survey } from './survey.ts';

export class NoTableError extends ShowtellError {
  override readonly name = 'NoTableError';

  constructor() {
    super(
      'The camera sees no level table in the workspace. Clear its view, check the workspace in the cell file, ' +
        'and calibrate again if the camera has moved.',
    );
  }
}

/** Things that straddle the workspace's edge are still seen whole. */
const MARGIN = 0.06;
/** A workspace's floor is usually set a little above the table, to keep the fingers off it. */
const BELOW = 0.1;
const TALLEST = 0.35;
const LEAST_RISE = 0.0016;
/** The reading of what lies beyond the workspace: too little to matter, and never measured. */
export const BEYOND = -(2 ** -30);

export const inside = ({ min, max }: Bounds, [x, y]: XY | Vec3, margin = 0): boolean =>
  x >= min[0] - margin && x <= max[0] + margin && y >= min[1] - margin && y <= max[1] + margin;

/** A frame as heights above the table. A pixel is known by its index in reading order. */
export class Terrain {
  readonly picture: Picture;
  readonly camera: Camera;
  readonly workspace: Bounds;
  readonly table: Survey['table'];
  /** The pixels that can show the workspace. They keep clear of the picture's edge, so each has neighbours. */
  readonly box: Box;
  /** As measured, and NaN in holes. */
  readonly readings: Float32Array;
  /** Smoothed, with small holes filled. NaN in large ones, and away from the workspace. */
  readonly heights: Float32Array;
  /** The least height that tells a thing from the table's noise. */
  readonly rise: number;
  /** The width of a pixel on the table, in the middle of the workspace. */
  readonly pixelSize: number;
  /** Index steps to the four neighbours. */
  readonly steps: readonly number[];
  /** A ray's x, y and climb above the table, each as a constant and a gain for the column and for the row. */
  private readonly ray: Float64Array;
  private readonly cameraHeight: number;

  constructor(frame: Frame, pose: Pose, workspace: Bounds) {
    const { min, max } = workspace;
    const camera = { ...frame.intrinsics, position: pose.position, rotation: pose.rotation };
    this.picture = frame.picture;
    this.camera = camera;
    this.workspace = workspace;
    this.table = tableIn(frame, pose, workspace);
    this.steps = [1, -1, camera.width, -camera.width];
    this.cameraHeight = pose.position[2] - this.tableAt([pose.position[0], pose.position[1]]);

    const { fx, fy, cx, cy } = camera;
    const rows: Vec3[] = [
      [1, 0, 0],
      [0, 1, 0],
      [-this.table.slope[0], -this.table.slope[1], 1],
    ];
    this.ray = Float64Array.from(
      rows
        .map((row) => unrotate(pose.rotation, row))
        .flatMap(([a, b, c]) => [c - (a * cx) / fx - (b * cy) / fy, a / fx, b / fy]),
    );
    const middle: XY = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
    const level = this.tableAt(middle);
    this.pixelSize = toCameraFrame(camera, [...middle, level])[2] / fx;
    this.box = boxAround(camera, workspace, level);
    this.readings = this.read(frame.depth);
    this.heights = smoothed(this.readings, this.picture, this.box, this.pixelSize);
    // Nothing lies under the table, so what seems to is all noise.
    const dips: number[] = [];
    for (let at = 0; at < this.heights.length; at += 101) {
      if (this.readings[at] !== BEYOND && this.heights[at] < 0) dips.push(-this.heights[at]);
    }
    this.rise = Math.max(LEAST_RISE, 5 * median(dips) || 0);
  }

  tableAt(place: XY): number {
    return tableAt(this.table, place);
  }

  /** Where the ray through a place in the picture is at the given height. */
  liftFrom(column: number, row: number, height: number): XY {
    const { ray, camera } = this;
    const depth = (height - this.cameraHeight) / (ray[6] + ray[7] * column + ray[8] * row);
    return [
      camera.position[0] + depth * (ray[0] + ray[1] * column + ray[2] * row),
      camera.position[1] + depth * (ray[3] + ray[4] * column + ray[5] * row),
    ];
  }

  lift(at: number, height = this.heights[at]): XY {
    return this.liftFrom(at % this.camera.width, Math.floor(at / this.camera.width), height);
  }

  /** The pixel through which a place is seen, or the nearest one in the box. */
  pixelOf(place: XY, height: number): number {
    const [column, row] = project(this.camera, [place[0], place[1], this.tableAt(place) + height]);
    const { left, top, right, bottom } = this.box;
    return clamp(Math.round(row), top, bottom - 1) * this.camera.width + clamp(Math.round(column), left, right - 1);
  }

  each(visit: (at: number) => void): void {
    eachIn(this.box, this.camera.width, visit);
  }

  private read(depth: Float32Array): Float32Array {
    const { ray, camera, box, workspace, cameraHeight } = this;
    const readings = new Float32Array(depth.length).fill(NaN);
    const [left, right] = [
      workspace.min[0] - MARGIN - camera.position[0],
      workspace.max[0] + MARGIN - camera.position[0],
    ];
    const [near, far] = [
      workspace.min[1] - MARGIN - camera.position[1],
      workspace.max[1] + MARGIN - camera.position[1],
    ];
    for (let row = box.top; row < box.bottom; row++) {
      for (let column = box.left, at = row * camera.width + column; column < box.right; column++, at++) {
        const z = depth[at];
        if (!(z > 0 && z < Infinity)) continue;
        const x = z * (ray[0] + ray[1] * column + ray[2] * row);
        const y = z * (ray[3] + ray[4] * column + ray[5] * row);
        const height = cameraHeight + z * (ray[6] + ray[7] * column + ray[8] * row);
        // What lies beyond the workspace counts as table, so that the things in front of it keep their edges.
        readings[at] = x < left || x > right || y < near || y > far || height < -0.02 ? BEYOND : height;
      }
    }
    return readings;
  }
}

export function tableIn(frame: Frame, pose: Pose, workspace: Bounds): Survey['table'] {
  const plane = findPlane(frame, {
    up: unrotate(pose.rotation, UP),
    within: (point) => {
      const place = transform(pose, point);
      return inside(workspace, place) && place[2] > workspace.min[2] - BELOW && place[2] < workspace.max[2];
    },
  });
  if (!plane) throw new NoTableError();
  const normal = rotate(pose.rotation, plane.normal);
  return {
    height: (dot(normal, pose.position) - plane.distance) / normal[2],
    slope: [-normal[0] / normal[2], -normal[1] / normal[2]],
  };
}

export function boxAround(camera: Camera, { min, max }: Bounds, level: number): Box {
  const whole = grown(wholeOf(camera), -4);
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits): Vec3 => [
    bits & 1 ? max[0] + MARGIN : min[0] - MARGIN,
    bits & 2 ? max[1] + MARGIN : min[1] - MARGIN,
    bits & 4 ? Math.min(max[2], level + TALLEST) : level,
  ]);
  if (corners.some((corner) => toCameraFrame(camera, corner)[2] <= 0)) return whole;
  const [columns, rows] = [0, 1].map((axis) => corners.map((corner) => Math.round(project(camera, corner)[axis])));
  return shared(whole, {
    left: Math.min(...columns),
    top: Math.min(...rows),
    right: Math.max(...columns),
    bottom: Math.max(...rows),
  });
}
