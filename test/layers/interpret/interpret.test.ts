import fc from 'fast-check';
import { expect, test } from 'vitest';
import { interpret } from '../../../layers/interpret/interpret.ts';
import { sideOf } from '../../../layers/interpret/placement.ts';
import { describeStep } from '../../../layers/plan/describe.ts';
import { Plan } from '../../../layers/plan/plan.ts';
import { IDENTITY } from '../../../layers/vision/steady/homography.ts';
import { rectangle } from '../vision/paint.ts';

const canvas = { width: 480, height: 270 };
const keyframes = {
  footage: { canvas, moments: [{ time: 0, view: IDENTITY, motion: 0 }], changes: [] },
  hands: [],
  keyframes: [],
};
const stay = (mask, from = 0, until = Infinity, more = {}) => ({ mask, frame: 0, seenAt: from, from, until, ...more });
const thing = (id, colour, stays, more = {}) => ({ id, colour, stays, hollow: 0, picture: Uint8Array.of(1), ...more });

const START = rectangle(20, 200, 30);
const blue = thing('o2', 'blue', [stay(rectangle(200, 120, 30))]);
const bowl = thing('o3', 'green', [stay(rectangle(340, 100, 90, 70))], { hollow: 1, label: 'bowl' });

/** The plan for a red thing that goes from each place to the next. Each leg takes `seconds`. */
function planOf(places, { others = [blue, bowl], seconds = 1, hidden, ...carry } = {}) {
  const stays = places.map((mask, index) =>
    stay(mask, index && index * (seconds + 1), index < places.length - 1 ? index * (seconds + 1) + 1 : Infinity, {
      hidden: index > 0 && hidden,
    }),
  );
  const carries = stays
    .slice(1)
    .map((to, index) => ({ thing: 'o1', from: stays[index], to, path: [], certainty: 1, held: false, ...carry }));
  return Plan.parse(
    interpret({ canvas, things: [thing('o1', 'red', stays), ...others], carries, looseEnds: [] }, keyframes),
  );
}
const pathThrough = (...points) => points.map((point, index) => ({ time: 1 + index / 10, point }));

test.each([
  ['left_of', 'o2', 160, 120],
  ['right_of', 'o2', 240, 122],
  ['in_front_of', 'o2', 203, 155],
  ['behind', 'o2', 200, 88],
  ['on', 'o2', 201, 102],
  ['in', 'o3', 370, 120],
])('a thing put %s %s is read so, with no doubt', (relation, reference, left, top) => {
  expect(planOf([START, rectangle(left, top, 30)])).toMatchObject({
    steps: [{ pick: 'o1', relation, reference }],
    doubts: [],
  });
});

test('a thing in front that hides the foot of its reference is not on it', () => {
  expect(planOf([START, rectangle(200, 135, 30)]).steps[0].relation).toBe('in_front_of');
});

test('a sliver that shows at the side of a tall thing is behind it', () => {
  const tall = thing('o2', 'blue', [stay(rectangle(200, 90, 30, 70))]);
  expect(planOf([START, rectangle(194, 92, 6, 30)], { others: [tall] }).steps[0].relation).toBe('behind');
});

test('the reference is the thing that it lines up with, not a nearer one at a slant', () => {
  const slanting = thing('o4', 'grey', [stay(rectangle(100, 86, 30))]);
  expect(planOf([START, rectangle(135, 120, 30)], { others: [blue, slanting] }).steps).toMatchObject([
    { relation: 'left_of', reference: 'o2' },
  ]);
});

test('swapping two things of any size reverses the side', () => {
  const anyMask = fc
    .tuple(fc.nat(400), fc.nat(200), fc.integer({ min: 8, max: 60 }), fc.integer({ min: 8, max: 60 }))
    .map((place) => rectangle(...place));
  const opposite = { left_of: 'right_of', right_of: 'left_of', behind: 'in_front_of', in_front_of: 'behind' };
  fc.assert(
    fc.property(anyMask, anyMask, (a, b) => sideOf(a, b).relation === opposite[sideOf(b, a).relation]),
    { seed: 1 },
  );
});

test('a step has its offset in widths of the reference, and the turn of its long axis', () => {
  const [step] = planOf([rectangle(20, 200, 40, 14), rectangle(163, 115, 14, 40)]).steps;
  expect(step.offset).toEqual([-1.5, 0]);
  expect(Math.abs(step.turn)).toBe(90);
});

test('a thing moved twice says what it was taken out of', () => {
  const plan = planOf([START, rectangle(370, 120, 30), rectangle(160, 120, 30)]);
  expect(plan.steps.map((step) => describeStep(plan, step))).toEqual([
    'Put the red object in the green bowl',
    'Take the red object out of the green bowl and put it to the left of the blue object',
  ]);
});

test('a pause in the hand makes no step of its own', () => {
  const { steps } = planOf([START, rectangle(100, 40, 30), rectangle(201, 102, 30)], { held: true });
  expect(steps).toMatchObject([{ relation: 'on', pickedAt: 1, placedAt: 4 }]);
});

test.each([
  ['put_back', 'put back where it was', rectangle(26, 202, 30), {}],
  [
    'put_back',
    'poured from and put back roughly',
    rectangle(52, 200, 30),
    { seconds: 5, path: pathThrough([35, 215], [300, 80], [67, 215]) },
  ],
  [
    'wiped',
    'rubbed to and fro',
    rectangle(120, 200, 30),
    { path: pathThrough(...[35, 130, 40, 130, 40, 135].map((x) => [x, 215])) },
  ],
  [
    'never_placed',
    'held in the air at the end',
    rectangle(30, 100, 30),
    { held: true, path: pathThrough([35, 215], [45, 115]) },
  ],
  ['never_placed', 'lost from view with nothing to hide it', rectangle(80, 30, 30), { hidden: true }],
])('a thing is left out as %s when %s', (kind, _, place, options) => {
  const plan = planOf([START, place], options);
  expect(plan).toMatchObject({ steps: [], leftOut: [{ kind, object: 'o1' }], doubts: [{ kind: 'no_steps' }] });
  expect(plan.doubts[0].message).toContain('red object');
});

test('a thing that vanishes over a bowl is in it, with a doubt', () => {
  expect(planOf([START, rectangle(370, 85, 30)], { hidden: true })).toMatchObject({
    steps: [{ relation: 'in', reference: 'o3' }],
    doubts: [{ kind: 'object', step: 0 }],
  });
});

test('with nothing else in view, the step is told from where the thing was', () => {
  const plan = planOf([START, rectangle(200, 200, 30)], { others: [] });
  expect(describeStep(plan, plan.steps[0])).toBe('Put the red object to the right of where it was');
  expect(plan.doubts).toMatchObject([{ kind: 'no_reference' }]);
});

test('look-alikes are numbered', () => {
  const twin = thing('o2', 'red', [stay(rectangle(200, 120, 30))]);
  expect(planOf([START, rectangle(160, 120, 30)], { others: [twin] }).objects.map(({ name }) => name)).toEqual([
    'red object 1',
    'red object 2',
  ]);
});

test('a cup of which only the rim shows above another is in it, and a block that shows whole is on it', () => {
  const cup = thing('o2', 'blue', [stay(rectangle(200, 120, 32, 44))], { hollow: 0.7 });
  const relationOf = (to) => planOf([rectangle(20, 200, 30, 42), to], { others: [cup] }).steps[0].relation;

  expect(relationOf(rectangle(201, 114, 30, 24))).toBe('in');
  expect(relationOf(rectangle(201, 92, 30, 42))).toBe('on');
});

test('a reference that may be a shadow is doubted', () => {
  const plan = planOf([START, rectangle(160, 120, 30)], { others: [{ ...blue, shadowy: true }] });
  expect(plan.doubts).toMatchObject([{ kind: 'relation', step: 0 }]);
});

test('a mark on the table is a reference only for want of another, and then with a doubt', () => {
  const mark = thing('o4', 'grey', [stay(rectangle(146, 132, 10))]);
  const places = [START, rectangle(160, 120, 30)];

  expect(planOf(places, { others: [blue, mark] })).toMatchObject({ steps: [{ reference: 'o2' }], doubts: [] });
  expect(planOf(places, { others: [mark] })).toMatchObject({
    steps: [{ reference: 'o4' }],
    doubts: [{ kind: 'relation' }],
  });
});

test('a thing that stands on something unknown is not said to be beside another without a doubt', () => {
  const to = stay(rectangle(160, 120, 30), 2, Infinity, { onUnknown: true });

  expect(planOf([START, to.mask], { to }).doubts).toMatchObject([{ kind: 'relation', step: 0 }]);
});

test('a reference that is far off is doubted', () => {
  expect(planOf([START, rectangle(60, 120, 30)], { others: [blue] }).doubts).toMatchObject([{ kind: 'relation' }]);
});
