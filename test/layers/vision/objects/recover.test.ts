import { expect, test } from 'vitest';
import { impliedEnds } from '../../../../layers/vision/objects/implied.ts';
import { withMissedMoves } from '../../../../layers/vision/objects/recover.ts';
import { BLUE, boxAt, RED, tableWith } from '../paint.ts';
import { filmOf, sighted } from './made-film.ts';

const PLACES = [20, 70, 120, 170].map((left) => boxAt(left, 60, 24));

test('what clearly left is paired with a faint sliver of its colour, but not with a thing of another', async () => {
  const sliver = boxAt(150, 60, 16, 8);
  const movesWith = async (colour) => {
    const film = filmOf(tableWith([PLACES[0], RED]), tableWith(), tableWith([sliver, colour]));
    const ends = [await sighted(film, 'left', PLACES[0], 1), await sighted(film, 'arrived', sliver, 2, { score: 0.3 })];
    return withMissedMoves(film, ends, []);
  };

  expect(await movesWith(RED)).toMatchObject([
    { left: { mask: { box: PLACES[0] } }, arrived: { mask: { box: sliver } } },
  ]);
  expect(await movesWith(BLUE)).toEqual([]);
});

test('a move of which neither end was sighted is inferred from the moves before and after it', async () => {
  const film = filmOf(...PLACES.flatMap((place) => [tableWith([place, RED]), tableWith([place, RED]), tableWith()]));
  const moveFrom = async (index) => ({
    left: await sighted(film, 'left', PLACES[index], 3 * index + 2),
    arrived: await sighted(film, 'arrived', PLACES[index + 1], 3 * index + 3),
    score: 1,
  });
  const seen = [await moveFrom(0), await moveFrom(2)];

  const moves = withMissedMoves(film, await impliedEnds(film, [], seen), seen);

  expect(moves.map(({ left, arrived }) => [left.mask.box, arrived.mask.box])).toEqual(
    [0, 1, 2].map((index) => PLACES.slice(index, index + 2)),
  );
  expect(moves[1]).toMatchObject({ left: { firstNew: 50 }, arrived: { firstNew: 60 }, score: 0.5 });
});

test('a look-alike that lay there from the start implies no move', async () => {
  const film = filmOf(tableWith([PLACES[0], RED]), tableWith(), tableWith([PLACES[1], RED]));
  const [left, arrived] = [await sighted(film, 'left', PLACES[0], 1), await sighted(film, 'arrived', PLACES[1], 2)];

  expect(await impliedEnds(film, [left, arrived], [{ left, arrived, score: 1 }])).toEqual([]);
});
