import { expect, test } from 'vitest';
import { Segmenter } from '../../../../layers/vision/sam/segmenter.ts';
import { Tracker } from '../../../../layers/vision/sam/tracker.ts';
import { ModelStore } from '../../../../models/load.ts';
import { BLUE, overlap, RED, scene, square } from './scene.ts';

const models = new ModelStore();
const segmenter = await Segmenter.load(models);
const tracker = await Tracker.load(models, segmenter);

const redAt = (step) => square(24 + step * 28, 32 + step * 4, 48);
const blueAt = (step) => square(240 - step * 28, 144, 48);
const frame = (...blocks) => segmenter.encode(scene(320, 224, ...blocks));
const startOn = async (encoded, box, options) =>
  tracker.start(encoded, (await segmenter.segment(encoded, { box }))[0], options);

test('two tracks on the same frames each follow their own block as the blocks pass', async () => {
  const both = (step) => frame([redAt(step), RED], [blueAt(step), BLUE]);
  const first = await both(0);
  const red = await startOn(first, redAt(0));
  const blue = await startOn(first, blueAt(0), { recentFrames: 6 });

  for (let step = 1; step <= 8; step++) {
    const encoded = await both(step);
    expect(overlap(await red.next(encoded), redAt(step))).toBeGreaterThan(0.8);
    expect(overlap(await blue.next(encoded), blueAt(step))).toBeGreaterThan(0.8);
  }
});

test('a block that vanishes is reported absent with an empty mask, and is found again when it returns', async () => {
  const track = await startOn(await frame([redAt(0), RED]), redAt(0));

  const gone = await track.next(await frame());
  const back = await track.next(await frame([redAt(1), RED]));

  expect(gone.presence).toBeLessThan(0);
  expect(gone.logits.some((logit) => logit > 0)).toBe(false);
  expect(back.presence).toBeGreaterThan(0);
  expect(overlap(back, redAt(1))).toBeGreaterThan(0.8);
});

test('an empty mask, too long a memory and a frame of another size are refused', async () => {
  const first = await frame([redAt(0), RED]);
  const track = await startOn(first, redAt(0));

  await expect(tracker.start(first, { logits: new Float32Array(4), width: 2, height: 2 })).rejects.toThrow('empty');
  await expect(startOn(first, redAt(0), { recentFrames: 7 })).rejects.toThrow('from 0 to 6');
  await expect(track.next(await segmenter.encode(scene(64, 64)))).rejects.toThrow('320x224');
});
