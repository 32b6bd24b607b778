import { expect, test } from 'vitest';
import { maskOf, without } from '../../../../layers/vision/mask.ts';
import { clearestOf } from '../../../../layers/vision/objects/portrait.ts';
import { squarenessOf } from '../../../../layers/vision/shape.ts';
import { boxAt, rectangle } from '../paint.ts';

const whole = { mask: rectangle(100, 40, 30, 40) };

test.each([
  ['has a bite out of it', without(rectangle(20, 40, 30, 40), rectangle(32, 56, 18, 24))],
  ['shows its top alone', rectangle(20, 40, 30, 18)],
])('a thing that at first %s is pictured where it is whole and in sight', (_, mask) => {
  const first = { mask };

  expect(clearestOf([first, whole])).toBe(whole);
  expect(clearestOf([first, { ...whole, hidden: true }])).toBe(first);
});

test('a thing that is whole at first is pictured there, though it later comes nearer', () => {
  expect(clearestOf([whole, { mask: rectangle(20, 60, 45, 60) }])).toBe(whole);
});

test.each([0, 17, 45, 73])('a box is told from a plate when both are turned by %i degrees', (degrees) => {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const turned = (holds) =>
    maskOf(boxAt(0, 0, 120), (x, y) =>
      holds(((x - 60) * cos + (y - 60) * sin) / 40, ((y - 60) * cos - (x - 60) * sin) / 25),
    );

  expect(squarenessOf(turned((u, v) => Math.max(Math.abs(u), Math.abs(v)) < 1))).toBeGreaterThan(0.86);
  expect(squarenessOf(turned((u, v) => Math.hypot(u, v) < 1))).toBeLessThan(0.82);
});
