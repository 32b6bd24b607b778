import { clutterOf } from '../../../../layers/vision/footage/clutter.ts';
import { Film } from '../../../../layers/vision/footage/film.ts';
import { maskOf } from '../../../../layers/vision/mask.ts';
import { paletteOf } from '../../../../layers/vision/palette.ts';
import { IDENTITY } from '../../../../layers/vision/steady/homography.ts';
import { rectangle } from '../paint.ts';

/** A film of ten frames a second, in which each picture is shown for one second. */
export function filmOf(...pictures) {
  const canvas = { width: pictures[0].width, height: pictures[0].height };
  const clutter = clutterOf(rectangle(0, 0, 0), canvas);
  const moments = Array.from({ length: 10 * pictures.length }, (_, frame) => ({
    time: frame / 10,
    view: IDENTITY,
    gain: [1, 1, 1],
    motion: 0,
    clutter,
  }));
  return new Film({ canvas, moments, changes: [] }, { get: async (frame) => pictures[Math.floor(frame / 10)] });
}

/** A clear sighting of what leaves a box, or arrives in it, as a second of the film begins. */
export async function sighted(film, kind, box, second, more = {}) {
  const [before, after] = [10 * second - 5, 10 * second + 5];
  const [frame, emptyFrame] = kind === 'left' ? [before, after] : [after, before];
  const mask = maskOf(box, () => true);
  const palette = paletteOf(await film.picture(frame), mask);
  const dates = { lastOld: 10 * second - 1, firstNew: 10 * second };
  const clear = { score: 1, shade: 0, traced: 0, isolated: 1, still: 1, alone: true };
  return { kind, frame, emptyFrame, mask, palette, ...dates, ...clear, ...more };
}
