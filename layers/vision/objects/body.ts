import { distance, encloses, gapBetween, grown, heightOf, isIn, widthOf, type XY } from '../box.ts';
import { unlikeness } from '../difference.ts';
import { framesBetween, type Film } from '../footage/film.ts';
import type { Moment } from '../footage/footage.ts';
import { boxAround, centroid, fingertipsOf, gripPoint, handSize, palmCentre, type Hand } from '../hands/hand.ts';
import { centreOf, holds, shareOf, type Mask } from '../mask.ts';
import { ramp } from '../numbers.ts';
import type { Picture } from '../picture.ts';

/** A mask that comes this near to the picture's edge may go on beyond it. */
export const EDGE_ZONE = 8;
const SKIN_FRAMES = 12;
const KNUCKLES = [2, 5, 9, 13];

/** Tells the person from the objects. Their skin's colours are taken from this video's own hands, gloved or not. */
export class Body {
  private readonly film: Film;
  private readonly skin: Uint8Array;

  private constructor(film: Film, skin: Uint8Array) {
    this.film = film;
    this.skin = skin;
  }

  static async of(film: Film): Promise<Body> {
    const withHands = framesBetween(film.firstFrame, film.lastFrame).filter(
      (frame) => film.footage.moments[frame].hands?.length,
    );
    const stride = Math.ceil(withHands.length / SKIN_FRAMES);
    const skin: number[] = [];
    const frames = withHands.filter((_, index) => index % stride === 0);
    const pictures = await Promise.all(frames.map((frame) => film.picture(frame)));
    for (const [index, frame] of frames.entries()) {
      const { width, height, data } = pictures[index];
      for (const [x, y] of film.handsAt(frame).flatMap(backOf)) {
        const at = (Math.floor(y) * width + Math.floor(x)) * 3;
        if (x >= 0 && y >= 0 && x < width && y < height) skin.push(...data.subarray(at, at + 3));
      }
    }
    return new Body(film, Uint8Array.from(skin));
  }

  /** The share of a mask that has the colour of the skin. */
  skinIn({ width, data }: Picture, mask: Mask): number {
    const { skin } = this;
    // One sample in a few may have fallen beside the hand.
    const needed = Math.ceil(skin.length / 3 / 12);
    return shareOf(mask, (x, y) => {
      let alike = 0;
      for (let at = 0; at < skin.length && alike <= needed; at += 3)
        if (unlikeness(data, (y * width + x) * 3, skin, at) < 1.5) alike++;
      return alike >= Math.max(1, needed);
    });
  }

  /** From 0 to 1: how surely a mask is a detected hand, a part of one, or its forearm. */
  handIn(frame: number, picture: Picture, mask: Mask): number {
    const onHand = Math.max(0, ...this.film.handsAt(frame).map((hand) => shareOnHand(hand, mask)));
    return onHand === 0 ? 0 : onHand * ramp(this.skinIn(picture, mask), 0.15, 0.5);
  }

  /** How many landmarks of one hand lie in a mask. */
  jointsIn(frame: number, mask: Mask): number {
    const counts = this.film.handsAt(frame).map(({ landmarks }) => landmarks.filter((at) => holds(mask, at)).length);
    return Math.max(0, ...counts);
  }

  /** From 0 to 1: how squarely a mask lies just behind a wrist, where the arm would hide anything but its own sleeve. */
  sleeveIn(frame: number, mask: Mask): number {
    return Math.max(0, ...this.film.handsAt(frame).map((hand) => behindWrist(hand, mask)));
  }

  /**
   * Tells where fingers came between two frames, to within `slack` times their hand's size.
   * Where the detector often missed them, that is anywhere.
   */
  reachBetween(first: number, last: number, slack: number): (x: number, y: number) => boolean {
    const { film } = this;
    const activeWithin = (seconds: number): Moment[] =>
      film.footage.moments
        .slice(film.shifted(first, -seconds), film.shifted(last, seconds) + 1)
        .filter(({ hands, motion }) => hands && motion > 0.003);
    // A sleeve can settle in a moment, which is too short to tell whether the detector is to be trusted.
    const meanwhile = activeWithin(0.1);
    const active = meanwhile.length > 3 ? meanwhile : activeWithin(3);
    const hands = active.flatMap((moment) => moment.hands ?? []);
    const travelled = hands.some((hand) => distance(gripPoint(hand), gripPoint(hands[0])) > 0.5 * handSize(hand));
    const detected = active.filter((moment) => moment.hands?.length).length / active.length;
    if (!travelled || detected < 0.6) return () => true;
    const margin = detected < 0.8 ? slack + 0.5 : slack;
    const zones = hands.map((hand) => grown(boxAround(fingertipsOf(hand)), margin * handSize(hand)));
    return (x, y) => zones.some((zone) => isIn(zone, [x, y]));
  }

  /** From 0 to 1: how much a mask reaches in from the picture's edge, long and narrow as an arm does. */
  limbIn({ box, area }: Mask): number {
    const inner = grown(this.film.whole, -EDGE_ZONE);
    const reach = Math.max(
      box.left < inner.left || box.right > inner.right ? widthOf(box) : 0,
      box.top < inner.top || box.bottom > inner.bottom ? heightOf(box) : 0,
    );
    return ramp(reach ** 2 / area, 1.7, 2.6);
  }

  /** Whether a mask reaches the picture's edge, as every arm does. */
  reachesEdge(mask: Mask): boolean {
    return !encloses(grown(this.film.whole, -2), mask.box);
  }
}

const backOf = (hand: Hand): XY[] => KNUCKLES.map((knuckle) => centroid([hand.landmarks[knuckle], palmCentre(hand)]));

function forearmOf(hand: Hand): XY[] {
  const [wrist, palm] = [hand.landmarks[0], palmCentre(hand)];
  return [1, 2, 3, 4].map((step) => [wrist[0] + step * (wrist[0] - palm[0]), wrist[1] + step * (wrist[1] - palm[1])]);
}

function behindWrist(hand: Hand, mask: Mask): number {
  const forearm = forearmOf(hand);
  if (forearm.slice(0, 3).filter((point) => holds(mask, point)).length >= 2) return 1;
  // A bent wrist points a little aside from its arm.
  const [wrist, centre] = [hand.landmarks[0], centreOf(mask)];
  const along = (axis: 0 | 1): number => (forearm[0][axis] - wrist[axis]) * (centre[axis] - wrist[axis]);
  const cosine = (along(0) + along(1)) / Math.max(1e-6, distance(forearm[0], wrist) * distance(centre, wrist));
  return ramp(cosine, 0.7, 0.87) * ramp(gapBetween(boxAround([wrist]), mask.box) / handSize(hand), 0.7, 0.4);
}

function shareOnHand(hand: Hand, mask: Mask): number {
  if (backOf(hand).filter((point) => holds(mask, point)).length >= 2) return 1;
  const reach = 0.15 * handSize(hand);
  const points = [...hand.landmarks, palmCentre(hand), ...forearmOf(hand)];
  if (gapBetween(boxAround(points), mask.box) > reach) return 0;
  const isOnHand = (x: number, y: number): boolean =>
    points.some((point) => (point[0] - x) ** 2 + (point[1] - y) ** 2 < reach ** 2);
  return ramp(shareOf(mask, isOnHand), 0.4, 0.8);
}
