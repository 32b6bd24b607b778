import type { Box } from './picture.ts';

export type XY = readonly [number, number];

export interface Size {
  readonly width: number;
  readonly height: number;
}

export const widthOf = (box: Box): number => box.right - box.left;
export const heightOf = (box: Box): number => box.bottom - box.top;
export const longSideOf = (box: Box): number => Math.max(widthOf(box), heightOf(box));
export const areaOf = (box: Box): number => widthOf(box) * heightOf(box);
export const middleOf = (box: Box): XY => [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
export const wholeOf = ({ width, height }: Size): Box => ({ left: 0, top: 0, right: width, bottom: height });
export const distance = (a: XY, b: XY): number => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

export function grown(box: Box, by: number): Box {
  return { left: box.left - by, top: box.top - by, right: box.right + by, bottom: box.bottom + by };
}

/** The part that both boxes share; it has no width or no height where they do not meet. */
export function shared(a: Box, b: Box): Box {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  return {
    left,
    top,
    right: Math.max(left, Math.min(a.right, b.right)),
    bottom: Math.max(top, Math.min(a.bottom, b.bottom)),
  };
}

export function around(a: Box, b: Box): Box {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

export const isIn = ({ left, top, right, bottom }: Box, [x, y]: XY): boolean =>
  x >= left && x < right && y >= top && y < bottom;

export function encloses(outer: Box, inner: Box): boolean {
  return (
    outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom
  );
}

/** The shortest distance between two boxes; 0 where they meet. */
export function gapBetween(a: Box, b: Box): number {
  return Math.hypot(Math.max(0, a.left - b.right, b.left - a.right), Math.max(0, a.top - b.bottom, b.top - a.bottom));
}

/** A box of the given size about a point, slid and if need be cut so that it lies inside `within`. */
export function windowAbout([x, y]: XY, size: Size, within: Size): Box {
  const width = Math.min(within.width, Math.round(size.width));
  const height = Math.min(within.height, Math.round(size.height));
  const left = clamp(Math.round(x - width / 2), 0, within.width - width);
  const top = clamp(Math.round(y - height / 2), 0, within.height - height);
  return { left, top, right: left + width, bottom: top + height };
}

/** Gives each pixel of a box as its number in a picture of the given width. */
export function eachIn({ left, top, right, bottom }: Box, width: number, visit: (at: number) => void): void {
  for (let row = top; row < bottom; row++) {
    for (let at = row * width + left, end = at + right - left; at < end; at++) visit(at);
  }
}
