import { expect, test } from 'vitest';
import { Body } from '../../../../layers/vision/objects/body.ts';
import { interruptionsIn, stopoverOf } from '../../../../layers/vision/objects/stopover.ts';
import { BLUE, boxAt, RED, tableWith } from '../paint.ts';
import { filmOf, sighted } from './made-film.ts';

const [START, MEANWHILE, END] = [30, 100, 170].map((left) => boxAt(left, 40, 24));
const [FROM, TO] = [50, 150].map((left) => boxAt(left, 110, 24));

/** The red block is moved, then the blue one, and then the red one again. */
const filmWith = (...meanwhile) =>
  filmOf(
    tableWith([START, RED], [FROM, BLUE]),
    tableWith(...meanwhile, [FROM, BLUE]),
    tableWith(...meanwhile),
    tableWith(...meanwhile, [TO, BLUE]),
    tableWith([END, RED], [TO, BLUE]),
  );
const endsOfRed = async (film) => ({
  left: await sighted(film, 'left', START, 1),
  arrived: await sighted(film, 'arrived', END, 4),
});

test('a carry is interrupted only if another thing was moved between its ends', async () => {
  const film = filmWith([MEANWHILE, RED]);
  const red = await endsOfRed(film);
  const blue = { left: await sighted(film, 'left', FROM, 2), arrived: await sighted(film, 'arrived', TO, 3), score: 1 };

  expect(interruptionsIn([blue, { ...red, score: 0.6 }])).toEqual([red]);
  expect(interruptionsIn([{ ...red, score: 0.6 }])).toEqual([]);
});

test('the place where the thing lay meanwhile is found by its colour, and dated', async () => {
  const film = filmWith([MEANWHILE, RED]);

  expect(await stopoverOf({ film, body: await Body.of(film) }, await endsOfRed(film))).toMatchObject([
    { kind: 'arrived', mask: { box: MEANWHILE }, firstNew: 10 },
    { kind: 'left', mask: { box: MEANWHILE }, firstNew: 40 },
  ]);
});

test('no place is made up for a thing that was out of sight meanwhile', async () => {
  const film = filmWith();

  expect(await stopoverOf({ film, body: await Body.of(film) }, await endsOfRed(film))).toEqual([]);
});
