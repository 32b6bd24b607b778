import type { ModelStore, Session, SessionOptions } from '../../../models/load.ts';
import type { Tensors } from '../../../models/tensors.ts';
import { distance, wholeOf } from '../box.ts';
import type { Picture } from '../picture.ts';
import { cropAroundBox, cropAroundHand, cutOut, pointInPicture, type Crop } from './crop.ts';
import { handSize, palmCentre, type Hand } from './hand.ts';
import { cropAroundPalm, decodePalms, DETECTOR_SIZE, type Palm } from './palms.ts';

const MAX_HANDS = 2;
const LANDMARK_SIZE = 224;
const LANDMARK_COUNT = 21;
const MIN_SCORE = 0.5;
/** Under this score the landmarks are noise, and no guide to where to look again. */
const MIN_HINT_SCORE = 0.1;

/** Finds hands with MediaPipe's two models. It keeps no state, so one finder serves any number of videos. */
export class HandFinder {
  readonly #detector: Session;
  readonly #landmarker: Session;

  private constructor(detector: Session, landmarker: Session) {
    this.#detector = detector;
    this.#landmarker = landmarker;
  }

  static async load(models: ModelStore, options?: SessionOptions): Promise<HandFinder> {
    return new HandFinder(
      await models.session('palm-detector', options),
      await models.session('hand-landmarks', options),
    );
  }

  /** `known`, then those of `previous` that can be followed into this picture. */
  async follow(picture: Picture, previous: readonly Hand[], known: Hand[] = []): Promise<Hand[]> {
    const fitting = previous.slice(0, MAX_HANDS).map((hand) => this.#fitHand(picture, cropAroundHand(hand)));
    return (await Promise.all(fitting)).reduce(withHand, known);
  }

  /** Up to two hands: `known`, then any that a search adds. A search in a small `area` shows distant hands. */
  async search(picture: Picture, known: Hand[], area = wholeOf(picture)): Promise<Hand[]> {
    if (known.length === MAX_HANDS) return known;
    let hands = known;
    const palms = await this.#detectPalms(picture, cropAroundBox(area));
    // One spare, since the surest palm may turn out to be no hand.
    for (const palm of palms.slice(0, MAX_HANDS + 1)) {
      if (hands.length === MAX_HANDS) break;
      if (hands.some((hand) => isPalmOf(palm, hand))) continue;
      hands = withHand(hands, await this.#fitHand(picture, cropAroundPalm(palm)));
    }
    return hands;
  }

  async #detectPalms(picture: Picture, crop: Crop): Promise<Palm[]> {
    const { palms, logits } = await this.#detector.run(feed(picture, crop, DETECTOR_SIZE));
    return decodePalms(palms.data as Float32Array, logits.data as Float32Array, crop);
  }

  /** A hand that has moved lies off the crop's centre and is read badly, so it gets a second look where it seems to be. */
  async #fitHand(picture: Picture, crop: Crop): Promise<Hand> {
    const hand = await this.#readLandmarks(picture, crop);
    const better = cropAroundHand(hand);
    const wellFramed = distance(crop.centre, better.centre) < 0.1 * crop.side;
    if (hand.score < MIN_HINT_SCORE || (wellFramed && hand.score >= MIN_SCORE)) return hand;
    const second = await this.#readLandmarks(picture, better);
    return second.score >= MIN_SCORE ? second : hand;
  }

  async #readLandmarks(picture: Picture, crop: Crop): Promise<Hand> {
    const output = await this.#landmarker.run(feed(picture, crop, LANDMARK_SIZE));
    const xyz = output.landmarks.data as Float32Array;
    const landmarks = Array.from({ length: LANDMARK_COUNT }, (_, index) =>
      pointInPicture(crop, xyz[3 * index] / LANDMARK_SIZE, xyz[3 * index + 1] / LANDMARK_SIZE),
    );
    return { landmarks, score: (output.score.data as Float32Array)[0] };
  }
}

const feed = (picture: Picture, crop: Crop, size: number): Tensors => ({
  pixels: { type: 'uint8', data: cutOut(picture, crop, size), dims: [1, size, size, 3] },
});

const withHand = (hands: Hand[], hand: Hand): Hand[] =>
  hand.score >= MIN_SCORE && !hands.some((other) => isSameHand(hand, other)) ? [...hands, hand] : hands;

/** Compares joint with joint, so two hands that meet from either side stay two. */
function isSameHand(a: Hand, b: Hand): boolean {
  const gap = a.landmarks.reduce((sum, point, index) => sum + distance(point, b.landmarks[index]), 0) / LANDMARK_COUNT;
  return gap < 0.3 * Math.max(handSize(a), handSize(b));
}

const isPalmOf = (palm: Palm, hand: Hand): boolean => distance(palm.centre, palmCentre(hand)) < palm.side / 2;
