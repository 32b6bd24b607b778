import sharp from 'sharp';
import { heightOf, longSideOf, middleOf, widthOf } from '../box.ts';
import { tintGap } from '../difference.ts';
import type { Film } from '../footage/film.ts';
import { deepestIn, eachPixel, eroded, has, partOf, type Mask } from '../mask.ts';
import { quantile, ramp } from '../numbers.ts';
import { mainColourOf } from '../palette.ts';
import type { Picture } from '../picture.ts';
import { CLASSIFIER_CROP, type Classifier } from '../recognise/classifier.ts';
import { labelObject } from '../recognise/label.ts';
import { convexityOf, squarenessOf } from '../shape.ts';
import { mainColour } from './colour-name.ts';
import type { Stay, Thing } from './scene.ts';

const CUT_OUT_SIDE = 128;

/** What a thing looks like. */
export async function portraitOf(
  film: Film,
  classifier: Classifier,
  stays: readonly Stay[],
): Promise<Omit<Thing, 'id' | 'stays'>> {
  const [stay] = stays;
  const { side, margin } = CLASSIFIER_CROP;
  const [x, y] = middleOf(stay.mask.box);
  const half = (margin * longSideOf(stay.mask.box)) / 2;
  const square = { left: x - half, top: y - half, right: x + half, bottom: y + half };
  const [probabilities] = await classifier.classify([
    await film.crop(stay.frame, square, { width: side, height: side }),
  ]);
  const { word, hollow } = labelObject(probabilities);
  const shown = await film.picture(stay.frame);
  const relief = reliefOf(shown, stay.mask);
  // The classifier takes plates for bowls and solid blocks for boxes, so the shading must agree with it.
  const named = word === 'box' ? 0 : ramp(hollow, 0.3, 0.6) * ramp(relief, 0.04, 0.1);
  return {
    colour: mainColour(shown, stay.mask),
    label: word,
    hollow: Math.max(named, 0.7 * ramp(relief, 0.06, 0.16)),
    picture: await cutOut(film, clearestOf(stays)),
  };
}

/** The first stay, unless that has a bite out of it or shows one face alone, and a later one shows the whole. */
export function clearestOf([first, ...later]: readonly Stay[]): Stay {
  const [convexity, { area, box }] = [convexityOf(first.mask), first.mask];
  const isWhole = ({ mask, hidden }: Stay): boolean => {
    if (hidden || convexityOf(mask) < 0.93) return false;
    const taller = heightOf(mask.box) / widthOf(mask.box) / (heightOf(box) / widthOf(box));
    const wider = widthOf(mask.box) / widthOf(box);
    return convexity < 0.88 ? mask.area > area : taller > 1.5 && wider > 0.9;
  };
  return later.find(isWhole) ?? first;
}

/** How much the light varies over the far part of a thing. A flat top is evenly lit, and the inside of a container is not. */
function reliefOf(picture: Picture, mask: Mask): number {
  const { width, data } = picture;
  // A round rim may be a plate's. A straight one is kept, since a box seen square on shows little else but one even wall.
  const square = squarenessOf(mask) > 0.82;
  const inner = eroded(mask, square ? 2 : Math.round(2 + 0.1 * deepestIn(mask).depth));
  const far = partOf(inner, (_, y) => y < mask.box.top + 0.45 * heightOf(mask.box));
  const usual = mainColourOf(picture, far);
  const lights: number[] = [];
  eachPixel(far, (x, y) => {
    const at = (y * width + x) * 3;
    // A print has another tint, and shading does not.
    if (tintGap(data, at, usual, 0) < 1) lights.push(data[at] + data[at + 1] + data[at + 2] + 15);
  });
  // Its side walls are then only narrow strips.
  const tail = square ? 0.03 : 0.07;
  return lights.length < 20 ? 0 : 1 - quantile(lights, tail) / quantile(lights, 1 - tail);
}

export async function cutOut(film: Film, { frame, mask }: Stay): Promise<Uint8Array> {
  const { box } = mask;
  const zoom = CUT_OUT_SIDE / longSideOf(box);
  const [width, height] = [Math.ceil(widthOf(box) * zoom), Math.ceil(heightOf(box) * zoom)];
  const { data } = await film.crop(frame, box, { width, height });
  const alpha = Uint8Array.from({ length: width * height }, (_, at) =>
    has(mask, box.left + Math.floor((at % width) / zoom), box.top + Math.floor(Math.floor(at / width) / zoom))
      ? 255
      : 0,
  );
  return sharp(data, { raw: { width, height, channels: 3 } })
    .joinChannel(Buffer.from(alpha), { raw: { width, height, channels: 1 } })
    .webp({ quality: 85, effort: 2 })
    .toBuffer();
}
