import { AV_FRAME_DATA_DISPLAYMATRIX, AV_PKT_DATA_FRAME_CROPPING } from 'node-av/constants';
import type { Frame, Stream } from 'node-av/lib';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** How a player shows a stored frame: trimmed, stretched to square pixels, then transposed and mirrored. */
export interface Display {
  readonly trim: { readonly top: number; readonly bottom: number; readonly left: number; readonly right: number };
  /** The container's pixel shape, which overrules each frame's own. */
  readonly pixelAspect: number | undefined;
  readonly transpose: boolean;
  readonly mirrorX: boolean;
  readonly mirrorY: boolean;
}

export function readDisplay(stream: Stream, firstFrame: Frame): Display {
  const cropping = stream.codecpar.getCodedSideData(AV_PKT_DATA_FRAME_CROPPING);
  const [top, bottom, left, right] = [0, 4, 8, 12].map((at) => cropping?.readUInt32LE(at) ?? 0);
  const trimFits = left + right < firstFrame.width && top + bottom < firstFrame.height;

  // The matrix takes (x, y) to (ax + cy, bx + dy). It is read as the nearest quarter turn.
  const matrix = firstFrame.getSideData(AV_FRAME_DATA_DISPLAYMATRIX);
  const [a, b, c, d] = matrix ? [0, 4, 12, 16].map((at) => matrix.readInt32LE(at)) : [1, 0, 0, 1];
  const transpose = Math.abs(b) > Math.abs(a);
  return {
    trim: trimFits ? { top, bottom, left, right } : { top: 0, bottom: 0, left: 0, right: 0 },
    pixelAspect: ratio(stream.sampleAspectRatio),
    transpose,
    mirrorX: (transpose ? c : a) < 0,
    mirrorY: (transpose ? b : d) < 0,
  };
}

/** The upright size at which a frame is shown. */
export function displaySize(frame: Frame, { trim, pixelAspect, transpose }: Display): Size {
  const stretch = pixelAspect ?? ratio(frame.sampleAspectRatio) ?? 1;
  const width = Math.max(1, Math.round((frame.width - trim.left - trim.right) * stretch));
  const height = Math.max(1, frame.height - trim.top - trim.bottom);
  return transpose ? { width: height, height: width } : { width, height };
}

export function scaled({ width, height }: Size, factor: number): Size {
  return { width: Math.max(1, Math.round(width * factor)), height: Math.max(1, Math.round(height * factor)) };
}

function ratio({ num, den }: { num: number; den: number }): number | undefined {
  return num > 0 && den > 0 ? num / den : undefined;
}
