import { agreement } from '../mask.ts';
import { best } from '../numbers.ts';
import type { Bracket } from './clear-frames.ts';
import type { Eyes } from './eyes.ts';
import { frameOf, Side } from './side.ts';
import { coincide, sharedPlace, type Sighting } from './sighting.ts';
import type { Spot } from './spots.ts';

const SEARCHED_SECONDS = 10;
const MOST_LEADS = 8;
const KINDS = ['left', 'arrived'] as const;

/** Looks at each change of the resting scene for what left and what arrived, and adds that to `earlier`. */
export async function findSightings(
  eyes: Eyes,
  brackets: readonly Bracket[],
  earlier: readonly Sighting[],
  onProgress: (share: number) => void,
): Promise<Sighting[]> {
  const { looks, stretch } = eyes;
  const sides = brackets.flatMap((bracket) => KINDS.map((kind) => ({ bracket, kind })));
  // The sides that show one frame go together, so that they share SAM's looks at it.
  const groups = [...Map.groupBy(sides, ({ bracket, kind }) => frameOf(bracket, kind)).values()];
  let searched = 0;
  const answers = await looks.sideBySide(stretch, 'sight', groups, async (group, own) => {
    const found: Sighting[][] = [];
    for (const { bracket, kind } of group)
      found.push(await (await Side.of({ ...eyes, looks: own }, bracket, kind)).search());
    onProgress(++searched / groups.length);
    return found;
  });
  const foundOn = new Map(groups.flatMap((group, index) => group.map((side, at) => [side, answers[index][at]])));

  const sightings = [...earlier];
  for (const side of sides) {
    const recognise = async (): Promise<Sighting[]> => (await Side.of(eyes, side.bracket, 'left')).recognise(sightings);
    const known = side.kind === 'left' ? await stretch.step('recognise', recognise) : [];
    for (const sighting of [...known, ...foundOn.get(side)!]) addOnce(sightings, sighting);
  }
  return sightings;
}

/**
 * Looks for the other end of a move by the colours of the end that is known.
 * This parts things that settled together and were taken for one.
 */
export async function findCounterparts(eyes: Eyes, brackets: readonly Bracket[], known: Sighting): Promise<Sighting[]> {
  const { film } = eyes;
  const kind = known.kind === 'left' ? 'arrived' : 'left';
  // The place that a thing left may settle well after the place where it arrived.
  const [from, until] = [
    film.shifted(known.lastOld, kind === 'left' ? -SEARCHED_SECONDS : 0),
    film.shifted(known.firstNew, SEARCHED_SECONDS),
  ];
  const leads: { side: Side; spot: Spot }[] = [];
  for (const bracket of brackets.filter(({ change }) => change.frame >= from && change.frame <= until)) {
    if (kind === 'left' && bracket.before >= known.firstNew) continue;
    const side = await Side.of(eyes, bracket, kind);
    const spot = side.spotLike(known);
    if (spot) leads.push({ side, spot });
  }
  const misfit = ({ spot }: { spot: Spot }): number => Math.abs(Math.log(spot.piece.area / known.mask.area));
  const found: Sighting[] = [];
  for (const { side, spot } of leads.sort((a, b) => misfit(a) - misfit(b)).slice(0, MOST_LEADS)) {
    const sighting = await side.seek(known, spot);
    if (sighting) addOnce(found, sighting);
  }
  return found;
}

/** An arm that hides a thing for a while makes it seem to arrive again, or to leave too soon. */
export function withoutRepeats(sightings: readonly Sighting[]): Sighting[] {
  const repeats = (repeat: Sighting, real: Sighting): boolean => {
    const [first, second] = real.kind === 'arrived' ? [real, repeat] : [repeat, real];
    const undoes = (other: Sighting): boolean =>
      other.kind !== real.kind &&
      other.firstNew > first.lastOld &&
      other.lastOld < second.firstNew &&
      agreement(other.mask, real.mask) > 0.3;
    return (
      repeat.kind === real.kind &&
      first.firstNew <= second.lastOld &&
      repeat.frame === real.frame &&
      real.score > 0.7 * repeat.score &&
      agreement(repeat.mask, real.mask) > 0.8 &&
      !sightings.some(undoes)
    );
  };
  return sightings.filter((sighting) => !sightings.some((other) => repeats(sighting, other)));
}

/** One object often settles in several pieces, each of which leads to it. */
function addOnce(sightings: Sighting[], next: Sighting): void {
  const index = sightings.findLastIndex(
    (known) => known.kind === next.kind && coincide(known, next) && sharedPlace(known, next) > 0.6,
  );
  const worth = ({ score, mask, shade }: Sighting): number => score * (mask.area * (1 - 0.9 * shade)) ** 0.3;
  if (index < 0) sightings.push(next);
  else sightings[index] = { ...best([sightings[index], next], worth)!, alone: next.alone || sightings[index].alone };
}
