import { heightOf, middleOf, widthOf, clamp } from '../box.ts';
import { differs } from '../difference.ts';
import { shareIn, shareOf, without } from '../mask.ts';
import { paletteLikeness, paletteOf } from '../palette.ts';
import type { Eyes, Sighting } from './sightings.ts';

/**
 * A block on one of its own colour changes few pixels, so often only its top is seen to come or go.
 * The other end of the move shows how large it is, and SAM is asked for a thing of that size.
 */
export async function completed({ film, looks }: Eyes, sighting: Sighting, model: Sighting): Promise<Sighting> {
  const { mask, frame, emptyFrame } = sighting;
  const scale = clamp(widthOf(mask.box) / widthOf(model.mask.box), 0.85, 1.2);
  const [width, height] = [scale * widthOf(model.mask.box), scale * heightOf(model.mask.box)];
  if (heightOf(mask.box) > 0.8 * height || mask.area > 0.8 * scale ** 2 * model.mask.area) return sighting;

  const [x] = middleOf(mask.box);
  const box = { left: x - width / 2, top: mask.box.top, right: x + width / 2, bottom: mask.box.top + height };
  const whole = await (await looks.at(frame, box, 0.7)).inBox(box);
  const added = without(whole.mask, mask);
  const [shown, other] = [await film.picture(frame), await film.picture(emptyFrame)];
  // What stands in front of a thing would be added too, but that has not changed at all.
  const isNew = shareOf(added, (x, y) => differs(shown, other, x, y, 0.12)) > 0.3;
  const isAlike = added.area > 0 && paletteLikeness(paletteOf(shown, added), model.palette) > 0.6;
  return whole.quality > 0.5 && shareIn(mask, whole.mask) > 0.7 && isNew && isAlike ? { ...sighting, mask: whole.mask } : sighting;
}
