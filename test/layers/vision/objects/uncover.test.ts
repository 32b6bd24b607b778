import { expect, test } from 'vitest';
import { bestSequence } from '../../../../layers/vision/objects/choose.ts';
import { pairingsOf } from '../../../../layers/vision/objects/pairing.ts';
import { uncoveredMoves } from '../../../../layers/vision/objects/uncover.ts';
import { BLUE, boxAt, GREEN, RED, tableWith } from '../paint.ts';
import { filmOf, sighted } from './made-film.ts';

const [START, BEHIND] = [boxAt(170, 20, 20), boxAt(35, 60, 20)];
const [SCREEN, ASIDE] = [boxAt(20, 50, 50), boxAt(120, 50, 50)];

/** A red thing goes, and later a blue screen is moved, which shows a thing of the given colour. */
async function movesUncovering(colour) {
  const film = filmOf(
    tableWith([START, RED], [SCREEN, BLUE]),
    tableWith([SCREEN, BLUE]),
    tableWith([SCREEN, BLUE]),
    tableWith([BEHIND, colour]),
    tableWith([BEHIND, colour], [ASIDE, BLUE]),
  );
  const sightings = [
    await sighted(film, 'left', START, 1),
    await sighted(film, 'left', SCREEN, 3),
    await sighted(film, 'arrived', BEHIND, 3, { score: 0.2 }),
    await sighted(film, 'arrived', ASIDE, 4),
  ];
  const pairings = pairingsOf(film, sightings, []);
  return bestSequence([...pairings, ...uncoveredMoves(film, sightings, pairings)]);
}

test('a thing that went, and shows again when another is moved, was put behind that one first', async () => {
  expect(await movesUncovering(RED)).toMatchObject([
    { left: { mask: { box: START } }, arrived: { mask: { box: BEHIND } }, hidden: true },
    { left: { mask: { box: SCREEN } }, arrived: { mask: { box: ASIDE } } },
  ]);
});

test('what shows is not taken for a thing of another colour', async () => {
  expect(await movesUncovering(GREEN)).toMatchObject([{ left: { mask: { box: SCREEN } } }]);
});
