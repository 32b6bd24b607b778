import { distance, type XY } from '../box.ts';
import { pointInPicture, uprightAngle, type Crop } from './crop.ts';
import { centroid } from './hand.ts';

export const DETECTOR_SIZE = 192;

/** An anchor predicts a box (x, y, width, height) and seven keypoints, in pixels from its own centre. */
const VALUES_PER_ANCHOR = 18;
const [CENTRE, WIDTH, WRIST, MIDDLE_KNUCKLE] = [0, 2, 4, 8];

/** Two anchors to a cell of a fine grid, then six to a cell of a coarse one. */
const ANCHORS = [...anchorGrid(24, 2), ...anchorGrid(12, 6)];

/** Even odds. */
const MIN_LOGIT = 0;

export interface Palm {
  readonly centre: XY;
  readonly side: number;
  readonly wrist: XY;
  readonly knuckle: XY;
  readonly logit: number;
}

function anchorGrid(cells: number, anchorsPerCell: number): XY[] {
  return Array.from({ length: cells * cells * anchorsPerCell }, (_, index) => {
    const cell = Math.floor(index / anchorsPerCell);
    return [((cell % cells) + 0.5) / cells, (Math.floor(cell / cells) + 0.5) / cells];
  });
}

/** Reads the detector's output for the `searched` part of a picture: one entry a palm, the surest first. */
export function decodePalms(values: Float32Array, logits: Float32Array, searched: Crop): Palm[] {
  const votes: Palm[] = [];
  ANCHORS.forEach(([x, y], anchor) => {
    if (logits[anchor] < MIN_LOGIT) return;
    const value = (field: number): number => values[anchor * VALUES_PER_ANCHOR + field] / DETECTOR_SIZE;
    const point = (field: number): XY => pointInPicture(searched, x + value(field), y + value(field + 1));
    votes.push({
      centre: point(CENTRE),
      side: value(WIDTH) * searched.side,
      wrist: point(WRIST),
      knuckle: point(MIDDLE_KNUCKLE),
      logit: logits[anchor],
    });
  });
  return mergeVotes(votes);
}

/** Several anchors see each palm, and their mean is steadier than the best of them. */
function mergeVotes(votes: readonly Palm[]): Palm[] {
  const groups: Palm[][] = [];
  for (const vote of votes.toSorted((a, b) => b.logit - a.logit)) {
    const group = groups.find(([best]) => distance(best.centre, vote.centre) < best.side / 2);
    if (group) group.push(vote);
    else groups.push([vote]);
  }
  return groups.map((group) => ({
    centre: centroid(group.map(({ centre }) => centre)),
    side: group.reduce((sum, { side }) => sum + side, 0) / group.length,
    wrist: centroid(group.map(({ wrist }) => wrist)),
    knuckle: centroid(group.map(({ knuckle }) => knuckle)),
    logit: group[0].logit,
  }));
}

/** Frames the hand that a palm belongs to, with the margins that the landmark model was trained on. */
export function cropAroundPalm({ centre, side, wrist, knuckle }: Palm): Crop {
  const angle = uprightAngle(wrist, knuckle);
  return { centre: pointInPicture({ centre, side, angle }, 0.5, 0), side: 2.6 * side, angle };
}
