import { expect, test } from 'vitest';
import { parted, withoutOtherThing } from '../../../../layers/vision/objects/compound.ts';
import { weighed } from '../../../../layers/vision/objects/pairing.ts';
import { wholeEnds } from '../../../../layers/vision/objects/parts.ts';
import { withoutRepeats } from '../../../../layers/vision/objects/sightings.ts';
import { BLUE, boxAt, RED, tableWith } from '../paint.ts';
import { filmOf, sighted } from './made-film.ts';

const [UPPER, LOWER, BOTH] = [boxAt(100, 60, 24), boxAt(100, 84, 24), boxAt(100, 60, 24, 48)];
const arrival = (film, box) => sighted(film, 'arrived', box, 3, { emptyFrame: 5, lastOld: 9 });

test('two things that came one after the other, and were sighted as one, are parted and dated', async () => {
  const [one, two] = [tableWith([LOWER, RED]), tableWith([LOWER, RED], [UPPER, BLUE])];
  const film = filmOf(tableWith(), one, one, two);

  expect(await parted(film, await arrival(film, BOTH))).toMatchObject([
    { mask: { box: LOWER }, lastOld: 9, firstNew: 10 },
    { mask: { box: UPPER }, lastOld: 29, firstNew: 30 },
  ]);
});

test('a thing of two colours that an arm hid for long stays one', async () => {
  const arm = tableWith([boxAt(90, 0, 50, 120), [90, 140, 60]]);
  const film = filmOf(tableWith(), arm, arm, tableWith([LOWER, RED], [UPPER, BLUE]));
  const sighting = await arrival(film, BOTH);

  expect(await parted(film, sighting)).toEqual([sighting]);
});

test('a move that was paired by its tops gets the rest of the thing at both ends', async () => {
  const [top, rest] = [boxAt(20, 60, 24), boxAt(20, 84, 24)];
  const film = filmOf(tableWith([top, BLUE], [rest, RED]), tableWith(), tableWith([UPPER, BLUE], [LOWER, RED]));
  const ends = await Promise.all([
    ...[top, rest].map((box) => sighted(film, 'left', box, 1)),
    ...[UPPER, LOWER].map((box) => sighted(film, 'arrived', box, 2)),
  ]);

  expect(await wholeEnds({ film }, { left: ends[0], arrived: ends[2] }, ends)).toMatchObject({
    left: { mask: { box: boxAt(20, 60, 24, 48) } },
    arrived: { mask: { box: BOTH } },
  });
});

test('a thing arrives once, however often an arm uncovers it, unless it left meanwhile', async () => {
  const film = filmOf(tableWith(), ...Array(3).fill(tableWith([UPPER, RED])));
  const [first, again] = await Promise.all(
    [1, 3].map((second) => sighted(film, 'arrived', UPPER, second, { frame: 35 })),
  );
  const left = await sighted(film, 'left', UPPER, 2);

  expect(withoutRepeats([first, again])).toEqual([first]);
  expect(withoutRepeats([first, left, again])).toHaveLength(3);
});

test('a cup that keeps its outline when another goes into it has not left, and bears out the rim', async () => {
  const [cup, rim] = [boxAt(100, 60, 30, 45), boxAt(100, 54, 30, 18)];
  const film = filmOf(tableWith([cup, RED]), tableWith([cup, [170, 70, 60]], [rim, BLUE]));
  const scoresWith = async (traced) => {
    const ends = [
      await sighted(film, 'left', cup, 1, { traced }),
      await sighted(film, 'arrived', rim, 1, { score: 0.3 }),
    ];
    return weighed(film, ends, []).map(({ score }) => score);
  };

  const [[keptCup, borneRim], [goneCup, scrap]] = [await scoresWith(1), await scoresWith(0.2)];

  expect(borneRim).toBeGreaterThan(keptCup);
  expect(scrap).toBeLessThan(goneCup);
});

test('a thing that was sighted by itself is taken out of a pair, if each of the two came from somewhere', async () => {
  const [ofRed, ofBlue] = [boxAt(20, 20, 24), boxAt(180, 110, 24)];
  const between = tableWith([LOWER, RED], [ofBlue, BLUE]);
  const film = filmOf(
    tableWith([ofRed, RED], [ofBlue, BLUE]),
    between,
    between,
    tableWith([LOWER, RED], [UPPER, BLUE]),
  );
  const [pair, red] = [await arrival(film, BOTH), await sighted(film, 'arrived', LOWER, 1)];
  const [redLeft, blueLeft] = [await sighted(film, 'left', ofRed, 1), await sighted(film, 'left', ofBlue, 3)];

  expect(await withoutOtherThing(film, pair, [pair, red, redLeft, blueLeft])).toMatchObject({
    mask: { box: UPPER },
    lastOld: 10,
    firstNew: 30,
  });
  expect(await withoutOtherThing(film, pair, [pair, red, redLeft])).toBe(pair);
});

test('a block that shows again when its cover is taken off has not just arrived', async () => {
  const cover = boxAt(100, 66, 24, 28);
  const [bare, covered] = [tableWith([LOWER, RED]), tableWith([LOWER, RED], [cover, BLUE])];
  const film = filmOf(bare, covered, covered, bare);
  const [gone, put] = [await sighted(film, 'left', LOWER, 1), await sighted(film, 'arrived', cover, 1)];
  const [taken, shown] = [await sighted(film, 'left', cover, 3), await sighted(film, 'arrived', LOWER, 3)];
  const scoreAmong = (...ends) => weighed(film, [...ends, shown], []).find(({ mask }) => mask === shown.mask).score;

  expect(scoreAmong(gone, put, taken)).toBeLessThan(0.5 * scoreAmong(gone, taken));
});
