import { clamp, heightOf, middleOf, shared, widthOf, wholeOf } from '../box.ts';
import { differs, differsByShade } from '../difference.ts';
import type { Film } from '../footage/film.ts';
import { filled, has, holds, maskOf, partOf, piecesOf, shareOf, union, without, type Mask } from '../mask.ts';
import { colouredLike, coreOf } from '../palette.ts';
import type { Box, Picture } from '../picture.ts';
import { convexityOf } from '../shape.ts';
import type { Sighting } from './sighting.ts';
import { isSurface, surfaceAbout } from './whole.ts';

/** Mends the mask at one end of a move with what the other end, `model`, shows of the same thing. */
export async function mended(film: Film, sighting: Sighting, model: Sighting): Promise<Sighting> {
  const [shown, other] = [await film.picture(sighting.frame), await film.picture(sighting.emptyFrame)];
  const surface = surfaceAbout(other, sighting.mask.box);
  const bareShare = (picture: Picture, region: Mask): number =>
    shareOf(region, (x, y) => isSurface(picture, x, y, surface));
  const whole = completed(shown, other, sighting, model);
  // The table is no part of a thing, unless the thing looks like it.
  const tookTable =
    bareShare(shown, without(whole, sighting.mask)) >
    0.3 + bareShare(await film.picture(model.frame), coreOf(model.mask));
  const mask = tookTable ? sighting.mask : whole;
  // SAM often spills onto what stands in front, which would then pass for a support. That has other colours, and has not changed.
  const own = colouredLike(shown, mask, model.palette, 0.06);
  // A large or notched mask, in which the model's colours alone make up the model's size, has taken in a neighbour.
  const bloated = mask.area > 1.2 * model.mask.area || convexityOf(mask) < 0.8;
  const merged = bloated && own.area > 0.6 * model.mask.area && own.area < 0.75 * mask.area;
  const body = piecesOf(merged ? own : partOf(mask, (x, y) => has(own, x, y) || differs(shown, other, x, y, 0.4))).at(
    0,
  );
  return { ...sighting, mask: body && body.area > 0.3 * mask.area ? filled(body) : mask };
}

/** A block on one of its own colour changes few pixels, so often only its top is seen to come or go. The model has the rest. */
function completed(shown: Picture, other: Picture, { kind, mask }: Sighting, model: Sighting): Mask {
  const scale = clamp(widthOf(mask.box) / widthOf(model.mask.box), 0.85, 1.4);
  const [width, height] = [scale * widthOf(model.mask.box), scale * heightOf(model.mask.box)];
  if (heightOf(mask.box) > 0.9 * height) return mask;
  const [x] = middleOf(mask.box);
  const shapeAt = (top: number, bottom: number): Mask =>
    fitted(model.mask, { left: x - width / 2, top, right: x + width / 2, bottom }, shown);

  // A thing looks taller near the camera, which sees more of its top there.
  for (const stretch of [1.2, 1]) {
    const shape = shapeAt(mask.box.top, mask.box.top + stretch * height);
    const below = partOf(without(shape, mask), (_, y) => y >= (mask.box.bottom + shape.box.bottom) / 2 - 1);
    // What stands in front of a thing would be added too, but that has not changed at all.
    const isNew = shareOf(below, (x, y) => differs(shown, other, x, y, 0.08)) > 0.4;
    if (isNew && colouredLike(shown, below, model.palette, 0.1).area > 0.6 * below.area) {
      return union(mask, colouredLike(shown, shape, model.palette, 0.1));
    }
  }
  // Or its top is missing, because the next thing was put on it before it was seen clearly.
  if (kind === 'left' || heightOf(mask.box) > 0.75 * height) return mask;
  const shape = shapeAt(mask.box.bottom - height, mask.box.bottom);
  const above = partOf(shape, (_, y) => y < mask.box.top);
  return shareOf(above, (x, y) => differs(shown, other, x, y) && !differsByShade(shown, other, x, y)) > 0.8
    ? union(mask, shape)
    : mask;
}

/** A mask's shape, moved and stretched to fill a box, as far as that lies in the picture. */
function fitted(shape: Mask, box: Box, picture: Picture): Mask {
  const [scaleX, scaleY] = [widthOf(shape.box) / widthOf(box), heightOf(shape.box) / heightOf(box)];
  const pixels = {
    left: Math.floor(box.left),
    top: Math.floor(box.top),
    right: Math.ceil(box.right),
    bottom: Math.ceil(box.bottom),
  };
  return maskOf(shared(pixels, wholeOf(picture)), (x, y) =>
    holds(shape, [shape.box.left + (x + 0.5 - box.left) * scaleX, shape.box.top + (y + 0.5 - box.top) * scaleY]),
  );
}
