import type { Sharp } from 'sharp';
import { clamp, type Size } from '../box.ts';
import type { Film } from '../footage/film.ts';
import type { Keyframe } from '../keyframes.ts';
import { centreOf, type Mask } from '../mask.ts';
import { maskAt, type Scene } from '../objects/scene.ts';
import { colourOf, contour, drawnOn, text } from './svg.ts';

/** A keyframe with each object's contour, id and centre drawn on it, for a person or a VLM to read. */
export interface VisualPrompt extends Keyframe {
  readonly file: string;
  /** Centres are fractions of the picture. */
  readonly marks: readonly { readonly id: string; readonly centre: readonly [number, number] }[];
}

export interface Mark {
  readonly id: string;
  readonly mask: Mask;
}

const PROMPT_ZOOM = 1.5;

export async function drawPrompts(
  film: Film,
  scene: Scene,
  keyframes: readonly Keyframe[],
  save: (file: string, bytes: Uint8Array) => Promise<void>,
): Promise<VisualPrompt[]> {
  const { width, height } = film.canvas;
  const size = { width: Math.round(width * PROMPT_ZOOM), height: Math.round(height * PROMPT_ZOOM) };
  const ids = scene.things.map(({ id }) => id);
  const prompts: VisualPrompt[] = [];
  let saving = Promise.resolve();
  for (const [index, { kind, time }] of keyframes.entries()) {
    const frame = film.frameAt(time);
    const marks = marksAt(scene, ids, film.timeOf(frame));
    const file = `keyframes/${String(index + 1).padStart(4, '0')}.jpg`;
    // One picture is compressed on another thread while the next is drawn.
    const [picture] = await Promise.all([marked(film, scene, frame, marks, size), saving]);
    saving = picture
      .jpeg({ quality: 85, optimiseCoding: false })
      .toBuffer()
      .then((bytes) => save(file, bytes));
    const centres = marks.map(({ id, mask }) => ({
      id,
      centre: [centreOf(mask)[0] / width, centreOf(mask)[1] / height] as const,
    }));
    prompts.push({ kind, time: film.timeOf(frame), file, marks: centres });
  }
  await saving;
  return prompts;
}

/** Those of the things that show at a time, with their masks. */
export function marksAt(scene: Scene, ids: readonly string[], time: number): Mark[] {
  return ids.flatMap((id) => {
    const mask = maskAt(scene, id, time);
    return mask ? [{ id, mask }] : [];
  });
}

/** A steadied frame with contours, centres and ids. A thing has the same colour in every picture. */
export async function marked(
  film: Film,
  scene: Scene,
  frame: number,
  marks: readonly Mark[],
  size: Size,
): Promise<Sharp> {
  const zoom = size.width / film.canvas.width;
  const colourFor = (id: string): string => colourOf(scene.things.findIndex((thing) => thing.id === id));
  const labels = marks.map(({ id, mask }) => {
    const [x, y] = centreOf(mask).map((pixels) => pixels * zoom);
    const dot = `<circle cx="${x}" cy="${y}" r="3" fill="${colourFor(id)}" stroke="black"/>`;
    return (
      dot + text(id, [clamp(x + 6, 0, size.width - 28), clamp(y - 4, 14, size.height)], 15, colourFor(id), 'black')
    );
  });
  const contours = marks.map(({ id, mask }) => contour(mask, zoom, colourFor(id)));
  return drawnOn(await film.crop(frame, film.whole, size), [...contours, ...labels]);
}
