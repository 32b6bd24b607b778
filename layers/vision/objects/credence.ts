import { encloses, grown } from '../box.ts';
import { differs, differsByShade, isShadeOf, shiftedShare, unlikeness } from '../difference.ts';
import { edgedShare } from '../edges.ts';
import { deepestIn, dilated, partOf, ringOf, shareIn, shareOf } from '../mask.ts';
import { ramp } from '../numbers.ts';
import { mainColourOf, paletteLikeness, paletteOf } from '../palette.ts';
import { EDGE_ZONE } from './body.ts';
import { shareInView } from './camera.ts';
import { changedShare, type Comparison } from './comparison.ts';
import { restlessness, secondsStill } from './dating.ts';
import type { Eyes } from './eyes.ts';
import type { Sighting } from './sighting.ts';
import { isShadow, surfaceAbout, type Whole } from './whole.ts';

/**
 * How surely a mask is an object at rest. Each other thing that it could be takes its share off the score, and few take
 * all, since a real object may look like any one of them. `readings` are SAM's other answers to the same prompt.
 */
export async function credenceOf(
  eyes: Eyes,
  pair: Comparison,
  choice: Whole,
  readings: readonly Whole[],
): Promise<Pick<Sighting, 'score' | 'shade' | 'traced' | 'isolated' | 'still' | 'alone'>> {
  const { film, body } = eyes;
  const { frame, shown, other } = pair;
  const { mask } = choice;
  const at = (x: number, y: number): number => (y * shown.width + x) * 3;
  const surface = surfaceAbout(other, mask.box);
  const shade = Math.max(
    choice.shade,
    shareOf(mask, (x, y) => isShadeOf(shown.data, at(x, y), other.data, at(x, y))),
  );
  const palette = paletteOf(shown, mask);
  const onAThing = partOf(mask, (x, y) => unlikeness(other.data, at(x, y), surface, 0) > 2);
  const sameStuff = onAThing.area > 0 ? ramp(paletteLikeness(palette, paletteOf(other, onAThing)), 0.5, 0.8) : 0;
  const relit =
    (onAThing.area / mask.area) *
    Math.max(
      sameStuff,
      shareOf(onAThing, (x, y) => differsByShade(shown, other, x, y)),
    );

  const larger = readings.filter(
    (whole) => whole.quality > 0.6 && whole.mask.area > 1.5 * mask.area && shareIn(mask, whole.mask) > 0.8,
  );
  const isLimb = ({ mask, cutOff }: Whole): boolean =>
    body.handIn(frame, shown, mask) >= 0.5 || ((cutOff || body.reachesEdge(mask)) && changedShare(pair, mask) > 0.5);
  const isItsWhole = (whole: Whole): boolean =>
    whole.quality > 0.8 && !whole.cutOff && paletteLikeness(palette, paletteOf(shown, whole.mask)) > 0.8;

  const ring = ringOf(mask, 3, 7, film.whole);
  const changedRing = partOf(ring, (x, y) => differs(shown, other, x, y) && !differsByShade(shown, other, x, y));
  // Fingers about a thing are to be expected. Anything else that changed with it may be the rest of what it belongs to.
  const company =
    (changedRing.area / ring.area) * (1 - Math.max(body.skinIn(shown, changedRing), body.skinIn(other, changedRing)));
  const runsOn =
    body.reachesEdge(mask) || company > 0.1 || (changedRing.area > 0.07 * ring.area && edgedShare(shown, mask) < 0.9);
  const isNearEdge = !encloses(grown(film.whole, -EDGE_ZONE), mask.box);
  // The watcher takes whatever reaches the picture's edge for an arm, but no arm ends so soon on every side.
  const alone = pair.alone || (isNearEdge && body.limbIn(mask) === 0 && changedRing.area < 0.15 * ring.area);
  const colour = mainColourOf(shown, mask);
  const isMoreOfIt = (x: number, y: number): boolean =>
    unlikeness(shown.data, at(x, y), colour, 0) < 0.8 && unlikeness(shown.data, at(x, y), surface, 0) > 1.5;

  const still = await secondsStill(film, mask, frame);
  // With a hand found elsewhere in the frame, skin's colour is likelier to be wood.
  const mayBeMissed = (alone ? 0.5 : 0.7) * (film.handsAt(frame).length > 0 ? 0.6 : 1);

  const doubts = {
    hand: body.handIn(frame, shown, mask),
    // Fingers in shadow do not have the colour of the skin.
    fingers: 0.6 * ramp(body.jointsIn(frame, mask), 3, 6),
    // A thing may only have gone out of view, and tracking must then show that it moved.
    unseen: 0.35 * ramp(shareInView(film, pair.emptyFrame, mask), 0.8, 0.5),
    behindHand: 0.6 * body.handIn(pair.emptyFrame, other, mask),
    undetectedHand: runsOn ? mayBeMissed * ramp(body.skinIn(shown, mask), 0.55, 0.8) : 0,
    sleeve: Math.max(
      larger.some(isLimb) ? 0.6 : 0,
      (changedRing.area > 0.1 * ring.area ? 0.75 : 0.6) * body.sleeveIn(frame, mask),
    ),
    atEdge: body.reachesEdge(mask) ? 0.3 + 0.35 * body.limbIn(mask) : 0,
    passing: restlessness(film, { frame, alone }) * ramp(still, 0.5, 0),
    crowded: 0.5 * ramp(0.6 * company + 0.5 * (changedRing.area / ring.area), 0.3, 0.8),
    // The face of a block that its twin covers, or that a shadow falls on, changes in brightness alone.
    face: larger.some(isItsWhole) ? 0.1 + 0.6 * ramp(relit, 0.5, 0.8) : 0.55 * ramp(relit, 0.7, 0.9),
    fragment: 0.7 * ramp(shareOf(ringOf(mask, 1, 4, film.whole), isMoreOfIt), 0.35, 0.6),
    // A thing that was only nudged, or that a hand-held camera sees from a little aside, is still there.
    slipped: ramp(shiftedShare(shown, other, dilated(mask, 2, film.whole), 7), 0.7, 0.9),
    shadow: (isShadow(shown, surface, { ...choice, shade }) ? 0.55 : 0.3) * ramp(shade, 0.7, 0.9),
    sliver: 0.6 * ramp(deepestIn(mask).depth, 6, 2),
  };
  return {
    score: Object.values(doubts).reduce((score, doubt) => score * (1 - doubt), choice.fit),
    shade,
    traced: edgedShare(other, mask),
    isolated: ramp(changedRing.area / ring.area, 0.12, 0.03),
    still,
    alone,
  };
}
