import { encloses, grown, longSideOf, shared, widthOf } from '../box.ts';
import type { Film } from '../footage/film.ts';
import type { Box } from '../picture.ts';
import type { Segmenter } from '../sam/segmenter.ts';
import { Look, sizeFor, windowOn } from './look.ts';

const KEPT = 12;

/** Shares looks between questions about the same place, since encoding is most of SAM's cost. */
export class Looks {
  private readonly film: Film;
  readonly segmenter: Segmenter;
  private recent: Look[] = [];

  constructor(film: Film, segmenter: Segmenter) {
    this.film = film;
    this.segmenter = segmenter;
  }

  /** A look at a box, with `margin` times its size all round. */
  async at(frame: number, box: Box, margin: number): Promise<Look> {
    const window = windowOn(box, margin, this.film.canvas);
    const needed = shared(grown(box, Math.max(10, 0.6 * margin * longSideOf(box))), window);
    const zoom = sizeFor(window).width / widthOf(window);
    const look =
      this.recent.find(
        (known) =>
          known.frame === frame &&
          encloses(known.window, needed) &&
          known.encoded.width / widthOf(known.window) > 0.6 * zoom,
      ) ?? (await Look.at(this.film, this.segmenter, frame, window));
    this.recent = [look, ...this.recent.filter((known) => known !== look)].slice(0, KEPT);
    return look;
  }
}
