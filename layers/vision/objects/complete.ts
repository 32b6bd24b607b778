import { heightOf, middleOf, shared, widthOf, clamp } from '../box.ts';
import { differs } from '../difference.ts';
import { holds, maskOf, shareIn, shareOf, union, without, type Mask } from '../mask.ts';
import { colouredLike, paletteLikeness, paletteOf } from '../palette.ts';
import type { Box } from '../picture.ts';
import type { Eyes, Sighting } from './sightings.ts';

/**
 * A block on one of its own colour changes few pixels, so often only its top is seen to come or go.
 * The other end of the move shows how large it is, and SAM is asked for a thing of that size.
 */
export async function completed({ film, looks }: Eyes, sighting: Sighting, model: Sighting): Promise<Sighting> {
  const { mask, frame, emptyFrame } = sighting;
  const scale = clamp(widthOf(mask.box) / widthOf(model.mask.box), 0.85, 1.2);
  const [width, height] = [scale * widthOf(model.mask.box), scale * heightOf(model.mask.box)];
  if (heightOf(mask.box) > 0.85 * height || mask.area > 0.85 * scale ** 2 * model.mask.area) return sighting;

  const [x] = middleOf(mask.box);
  const box = { left: x - width / 2, top: mask.box.top, right: x + width / 2, bottom: mask.box.top + height };
  const [shown, other] = [await film.picture(frame), await film.picture(emptyFrame)];
  const drawn = await (await looks.at(frame, box, 0.7)).inBox(box);
  const whole =
    drawn.quality > 0.5 && shareIn(mask, drawn.mask) > 0.7 && heightOf(drawn.mask.box) > 0.85 * height
      ? drawn.mask
      : union(mask, colouredLike(shown, fitted(model.mask, box, film.whole), model.palette));
  const added = without(whole, mask);
  // What stands in front of a thing would be added too, but that has not changed at all.
  const isNew = shareOf(added, (x, y) => differs(shown, other, x, y, 0.08)) > 0.3;
  const isAlike = added.area > 0 && paletteLikeness(paletteOf(shown, added), model.palette) > 0.6;
  return isNew && isAlike ? { ...sighting, mask: whole } : sighting;
}

/** A mask's shape, moved and stretched to fill a box. */
function fitted(shape: Mask, box: Box, within: Box): Mask {
  const [scaleX, scaleY] = [widthOf(shape.box) / widthOf(box), heightOf(shape.box) / heightOf(box)];
  const pixels = {
    left: Math.floor(box.left),
    top: box.top,
    right: Math.ceil(box.right),
    bottom: Math.ceil(box.bottom),
  };
  return maskOf(shared(pixels, within), (x, y) =>
    holds(shape, [shape.box.left + (x + 0.5 - box.left) * scaleX, shape.box.top + (y + 0.5 - box.top) * scaleY]),
  );
}
