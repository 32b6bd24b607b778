import { median, quantile } from '../numbers.ts';
import type { Picture } from '../picture.ts';

const BRIGHT = 190;
const MAX_GAIN = 3;
/** A prime, so that the samples do not fall in columns. */
const SAMPLE_STRIDE = 3 * 97;

/** The gain that lifts a dim video to the brightness that the thresholds and the models expect. */
export function openingGain({ data }: Picture): number[] {
  const peaks: number[] = [];
  for (let at = 0; at < data.length; at += SAMPLE_STRIDE) peaks.push(Math.max(data[at], data[at + 1], data[at + 2]));
  const gain = Math.min(MAX_GAIN, Math.max(1, BRIGHT / quantile(peaks, 0.995)));
  return [gain, gain, gain];
}

/** The gain under which `picture`, drawn with `gain`, would match the scene at rest. Cameras adjust as an arm comes in. */
export function matchedGain(picture: Picture, gain: readonly number[], rest: Picture): number[] {
  return gain.map((factor, channel) => {
    const ratios: number[] = [];
    for (let at = channel; at < picture.data.length; at += SAMPLE_STRIDE) {
      const [now, before] = [picture.data[at], rest.data[at]];
      if (Math.min(now, before) > 20 && Math.max(now, before) < 250) ratios.push(before / now);
    }
    // Ratios far from 1 belong to whatever has come into view.
    const plausible = ratios.filter((ratio) => ratio > 0.75 && ratio < 1.33);
    return plausible.length > 50 ? factor * median(plausible) : factor;
  });
}
