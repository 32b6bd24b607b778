import { expect, test } from 'vitest';
import { cropAroundBox } from '../../../../layers/vision/hands/crop.ts';
import { cropAroundPalm, decodePalms } from '../../../../layers/vision/hands/palms.ts';

test('anchors that see the same palm give one palm, in pixels of the picture, the surest first', () => {
  const values = new Float32Array(2016 * 18);
  const logits = new Float32Array(2016).fill(-5);
  const vote = (anchor, logit, dx) => {
    values.set([dx, 0, 20, 20], anchor * 18);
    logits[anchor] = logit;
  };
  vote(0, 1, -1);
  vote(1, 2, 1);
  vote(2015, 3, 0);

  const palms = decodePalms(values, logits, cropAroundBox({ left: 100, top: 50, right: 484, bottom: 434 }));

  const near = (...numbers) => numbers.map((number) => expect.closeTo(number));
  expect(palms.map(({ centre, side }) => [...centre, side])).toEqual([near(468, 418, 40), near(108, 58, 40)]);
});

test("a palm's crop is moved towards the fingers", () => {
  const crop = cropAroundPalm({ centre: [100, 100], side: 20, wrist: [90, 100], knuckle: [110, 100], logit: 1 });

  expect(crop).toEqual({ centre: [expect.closeTo(110), expect.closeTo(100)], side: 52, angle: Math.PI / 2 });
});
