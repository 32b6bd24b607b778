import { gapBetween } from '../box.ts';
import { shareIn } from '../mask.ts';
import type { Glimpse } from './follow.ts';
import { LIKELY, type Move } from './move.ts';
import { isPutBack } from './pairing.ts';
import { adjoin, oneEvent, type Sighting } from './sighting.ts';

/** A sequence of moves, held from its end so that sequences can share their beginnings. */
interface Sequence {
  readonly move: Move;
  readonly before: Sequence | undefined;
  readonly total: number;
}

const BEAM = 40;
/** Only moves near in time can clash: the last few, and those made since the new one's thing left. */
const CHECKED = 5;

export const explains = ({ left, arrived }: Move, sighting: Sighting): boolean =>
  oneEvent(left, sighting) || (arrived !== undefined && oneEvent(arrived, sighting));

/** Whether a sighting is the carried thing itself, where it was slow on its way. */
export const isOnTheWay = ({ glimpses = [] }: Move, { frame, mask, still }: Sighting): boolean =>
  still < 0.6 && glimpses.some((glimpse) => Math.abs(glimpse.frame - frame) <= 1 && shareIn(glimpse.mask, mask) > 0.6);

/** Whether a sighting is a part of a move, or came or went along with one of its ends. */
export function accountsFor(move: Move, sighting: Sighting): boolean {
  const { left, arrived = left, uncovered = left } = move;
  return (
    isOnTheWay(move, sighting) ||
    [left, arrived, uncovered].some((end) => oneEvent(end, sighting) || adjoin(end, sighting))
  );
}

/** The last frame in which tracking showed a thing on its way, well short of its place. */
function lastUnderWay({ arrived, glimpses = [] }: Move): number {
  const isShort = ({ mask }: Glimpse): boolean => arrived !== undefined && gapBetween(mask.box, arrived.mask.box) > 0;
  return glimpses.findLast(isShort)?.frame ?? 0;
}

function mayPrecede(first: Move, second: Move): boolean {
  const begun = Math.max(first.left.lastOld, first.arrived?.lastOld ?? 0, lastUnderWay(first));
  return begun < Math.min(second.left.firstNew, second.arrived?.firstNew ?? Infinity);
}

/** A thing that ends where it began does not count: it may only have been hidden by the arm that carried another. */
export const areAtOnce = (a: Move, b: Move): boolean =>
  !isPutBack(a) && !isPutBack(b) && !mayPrecede(a, b) && !mayPrecede(b, a);

/** What is much smaller or dimmer than a thing, and comes or goes beside it, is its handle or its shadow. */
const isScrapOf = (a: Sighting, b: Sighting): boolean =>
  adjoin(a, b) && (Math.abs(Math.log(a.mask.area / b.mask.area)) > 1.4 || Math.max(a.shade, b.shade) > 0.85);

/** One thing is carried at a time. This is also what sheds an object's shadow, its reflection and the sleeve. */
export function clash(a: Move, b: Move): boolean {
  const together =
    (adjoin(a.left, b.left) && a.arrived && b.arrived && adjoin(a.arrived, b.arrived)) ||
    isScrapOf(a.left, b.left) ||
    (a.arrived && b.arrived && isScrapOf(a.arrived, b.arrived));
  const shares = explains(a, b.left) || (b.arrived !== undefined && explains(a, b.arrived));
  return together || shares || areAtOnce(a, b);
}

/** The middle of the time in which a move can have been under way. */
export function middleOf({ left, arrived = left }: Move): number {
  return (Math.max(left.lastOld, arrived.lastOld) + Math.min(left.firstNew, arrived.firstNew)) / 2;
}

/** The moves, in order, that together score highest and do not clash. Look-alikes are told apart by this order. */
export function bestSequence(candidates: readonly Move[]): Move[] {
  let beam: (Sequence | undefined)[] = [undefined];
  const totalOf = (sequence: Sequence | undefined): number => sequence?.total ?? 0;
  for (const move of candidates.filter(({ score }) => score > LIKELY).sort((a, b) => middleOf(a) - middleOf(b))) {
    const verdicts = new Map<Move, boolean>();
    const clashesWith = (other: Move): boolean =>
      verdicts.get(other) ?? verdicts.set(other, clash(other, move)).get(other)!;
    const longer = beam
      .filter((before) => !latest(before, move.left.lastOld).some(clashesWith))
      .map((before) => ({ move, before, total: totalOf(before) + move.score - LIKELY }));
    // Of sequences that end alike, only the best can win.
    const endings = new Map<Move | undefined, Set<Move | undefined>>();
    beam = [...beam, ...longer]
      .sort((a, b) => totalOf(b) - totalOf(a))
      .filter((sequence) => {
        const seen = endings.get(sequence?.move) ?? new Set();
        const isNew = !seen.has(sequence?.before?.move);
        endings.set(sequence?.move, seen.add(sequence?.before?.move));
        return isNew;
      })
      .slice(0, BEAM);
  }
  return latest(beam[0], -Infinity).reverse();
}

function latest(sequence: Sequence | undefined, since: number): Move[] {
  const moves: Move[] = [];
  const isNear = ({ left, arrived = left }: Move): boolean => moves.length < CHECKED || arrived.firstNew >= since;
  for (let link = sequence; link && isNear(link.move); link = link.before) moves.push(link.move);
  return moves;
}
