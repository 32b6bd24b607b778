import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LONGEST_GAP_SECONDS, trackHands } from '../../../../layers/vision/hands/tracks.ts';
import { handAt, size } from './made-hand.ts';

const wristXs = (tracks) => tracks.map((track) => track.map(({ hand }) => hand.landmarks[0][0]));
const frame = (time, ...xs) => ({ time, hands: xs.map((x) => handAt(x, 300)) });

test('two hands keep their tracks whichever is listed first', () => {
  const frames = [frame(0, 100, 300), frame(0.2, 310, 120), frame(0.4, 140), frame(0.6, 320, 160)];

  expect(wristXs(trackHands(frames, size))).toEqual([
    [100, 120, 140, 160],
    [300, 310, 320],
  ]);
});

test('a short gap is bridged, but a long gap or a long jump starts a new track', () => {
  const frames = [frame(0, 100), frame(0.2), frame(0.6, 110), frame(2, 120), frame(2.2, 700)];

  expect(wristXs(trackHands(frames, size))).toEqual([[100, 110], [120], [700]]);
});

test('every hand lies in exactly one track, whose times rise without a long gap', () => {
  const steps = fc.array(fc.tuple(fc.nat(10), fc.array(fc.nat(800), { maxLength: 2 })), { maxLength: 40 });
  fc.assert(
    fc.property(steps, (steps) => {
      let time = 0;
      const frames = steps.map(([tenths, xs]) => frame((time += tenths / 10), ...xs));

      const tracks = trackHands(frames, size);

      const tracked = tracks.flat().map(({ hand }) => hand);
      expect(tracked).toHaveLength(frames.flatMap(({ hands }) => hands).length);
      expect(new Set(tracked).size).toBe(tracked.length);
      for (const gap of tracks.flatMap((track) => track.slice(1).map(({ time }, at) => time - track[at].time))) {
        expect(gap).toBeGreaterThan(0);
        expect(gap).toBeLessThanOrEqual(LONGEST_GAP_SECONDS);
      }
    }),
    { seed: 1 },
  );
});
