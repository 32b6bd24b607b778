import {
  OUTLINE_WAYS,
  type Doubt,
  type LeftOut,
  type VideoPlan,
  type VideoObject,
  type Point,
  type VideoStep,
  type VideoSource,
} from '../plan/plan.ts';
import { RELATION_WORDS } from '../plan/relations.ts';
import { clamp, heightOf, widthOf, type Size } from '../vision/box.ts';
import type { Keyframes } from '../vision/keyframes.ts';
import { centreOf, type Mask } from '../vision/mask.ts';
import { rounded } from '../vision/numbers.ts';
import { stayAt, type Carry, type Scene, type Stay, type Thing } from '../vision/objects/scene.ts';
import { axisOf, reachOf } from '../vision/shape.ts';
import { hidingPlace, isInside, placementOf, sideOf, supportOf, type Lying, type Placement } from './placement.ts';
import { purposeOf, withoutPauses, type Purpose } from './purpose.ts';
import {
  cameraDoubts,
  cutDoubts,
  describeLeftOut,
  handOnly,
  looseEndDoubt,
  noStepsDoubt,
  unplacedDoubt,
} from './remarks.ts';

const SURE_OF_OBJECT = 0.5;
const SURE_OF_RELATION = 0.4;
/** A shape less than this many times longer than wide has no direction to speak of. */
const ELONGATED = 1.35;

/** Turns what was measured into a plan. */
export function interpret(scene: Scene, keyframes: Keyframes, source?: VideoSource): VideoPlan {
  const objects = objectsOf(scene);
  const names = new Map(objects.map(({ id, name }) => [id, name]));
  const shadowy = new Set(scene.things.flatMap(({ id, shadowy }) => (shadowy ? id : [])));
  const steps: VideoStep[] = [];
  const doubts: Doubt[] = [];
  const leftOut: LeftOut[] = [];
  for (const { carry, to, heldBy, purpose } of movesOf(scene)) {
    const { thing, from } = carry;
    if (to && purpose === 'moved') {
      const { step, clarity } = stepOf(scene, carry, to, heldBy);
      doubts.push(...doubtsAbout(step, steps.length, carry, clarity, names, shadowy));
      steps.push(step);
    } else if (purpose !== 'moved') {
      const message = describeLeftOut(purpose, names.get(thing)!, from.until);
      const until = to?.from ?? carry.path.at(-1)?.time ?? from.until;
      leftOut.push({ kind: purpose, object: thing, message, from: rounded(from.until, 2), to: rounded(until, 2) });
    }
  }
  if (scene.carries.length === 0) leftOut.push(...handOnly(keyframes));
  if (steps.length === 0) doubts.push(noStepsDoubt(leftOut, keyframes));
  else doubts.push(...leftOut.filter(({ kind }) => kind === 'never_placed').map(unplacedDoubt));
  doubts.push(...scene.looseEnds.map(looseEndDoubt), ...cameraDoubts(keyframes));
  doubts.push(...cutDoubts(keyframes.footage, 'A thing that shows in both is listed as two.'));
  return { format: 1, source, objects, steps, doubts, leftOut };
}

/** A carry, and what came of it. Those whose purpose is `moved` are the plan's steps. */
export interface Move {
  readonly carry: Carry;
  readonly to: Stay | undefined;
  readonly heldBy: Lying | undefined;
  readonly purpose: Purpose;
}

export function movesOf(scene: Scene): Move[] {
  return withoutPauses(scene.carries).map((carry) => {
    const { thing, from } = carry;
    // What vanished with nothing there to hide it was lost from view, not put down.
    const to =
      carry.to?.hidden && !hidingPlace(carry.to, from.mask, othersAt(scene, thing, carry.to.from))
        ? undefined
        : carry.to;
    const heldBy = supportOf(
      from,
      othersAt(scene, thing, from.until).filter(({ stay }) => stay.from <= from.from),
    );
    const newSupport = to && supportOf(to, othersAt(scene, thing, to.from))?.thing;
    const purpose = to
      ? purposeOf(carry, to, newSupport !== undefined && newSupport !== heldBy?.thing)
      : 'never_placed';
    return { carry, to, heldBy, purpose };
  });
}

export function othersAt({ things }: Scene, id: string, time: number): Lying[] {
  return things.flatMap((thing) => {
    const stay = stayAt(thing, time);
    return stay && thing.id !== id ? [{ thing, stay }] : [];
  });
}

export function pointOf(mask: Mask, { width, height }: Size): Point {
  const [x, y] = centreOf(mask);
  return [rounded(x / width, 3), rounded(y / height, 3)];
}

function outlineOf(mask: Mask, canvas: Size): number[] {
  const [x, y] = pointOf(mask, canvas);
  return OUTLINE_WAYS.map((way) =>
    rounded(reachOf(mask, [x * canvas.width, y * canvas.height], way) / canvas.height, 4),
  );
}

export function objectsOf({ things, canvas }: Scene): VideoObject[] {
  const plainName = ({ colour, label }: Thing): string => `${colour} ${label ?? 'object'}`.trim();
  return things.map((thing) => {
    const namesakes = things.filter((other) => plainName(other) === plainName(thing));
    const { mask } = thing.stays[0];
    return {
      id: thing.id,
      name: namesakes.length > 1 ? `${plainName(thing)} ${namesakes.indexOf(thing) + 1}` : plainName(thing),
      start: pointOf(mask, canvas),
      size: [rounded(widthOf(mask.box) / canvas.width, 3), rounded(heightOf(mask.box) / canvas.height, 3)],
      outline: outlineOf(mask, canvas),
      picture: `data:image/webp;base64,${Buffer.from(thing.picture).toString('base64')}`,
    };
  });
}

/** Degrees from one mask's long axis to another's, the short way round. Nothing, unless both have one. */
function angleBetween(from: Mask, to: Mask): number | undefined {
  const [a, b] = [axisOf(from), axisOf(to)];
  if (Math.min(a.elongation, b.elongation) < ELONGATED) return undefined;
  return Math.round(((b.degrees - a.degrees + 270) % 180) - 90) || 0;
}

export function stepOf(
  scene: Scene,
  { thing, from, certainty }: Carry,
  to: Stay,
  heldBy: Lying | undefined,
  placement: Placement | undefined = placementOf(to, from.mask, othersAt(scene, thing, to.from)),
): { step: VideoStep; clarity: number } {
  const anchor = placement?.reference.stay.mask ?? from.mask;
  const [here, there] = [centreOf(to.mask), centreOf(anchor)];
  const offsetAlong = (axis: 0 | 1): number => rounded((here[axis] - there[axis]) / widthOf(anchor.box), 2);
  const clarity = placement?.clarity ?? 0.5;
  const step: VideoStep = {
    action: 'pick_place',
    pick: thing,
    relation: placement?.relation ?? sideOf(to.mask, from.mask).relation,
    reference: placement?.reference.thing.id ?? thing,
    pickedAt: rounded(from.until, 2),
    placedAt: rounded(to.from, 2),
    from: pointOf(from.mask, scene.canvas),
    to: pointOf(to.mask, scene.canvas),
    outline: to.hidden ? undefined : outlineOf(to.mask, scene.canvas),
    offset: [offsetAlong(0), offsetAlong(1)],
    turn: (to.hidden ? undefined : angleBetween(from.mask, to.mask)) ?? 0,
    angle: to.hidden ? undefined : angleBetween(anchor, to.mask),
    takenFrom: heldBy && { relation: isInside(from, to.mask, heldBy) ? 'in' : 'on', reference: heldBy.thing.id },
    confidence: rounded(clamp(Math.sqrt(certainty) * (0.5 + 0.5 * clarity), 0, 0.99), 2),
  };
  return { step, clarity };
}

function doubtsAbout(
  step: VideoStep,
  index: number,
  { certainty, to }: Carry,
  clarity: number,
  names: ReadonlyMap<string, string>,
  shadowy: ReadonlySet<string>,
): Doubt[] {
  const [name, reference] = [names.get(step.pick), names.get(step.reference)];
  const doubts: [boolean, Doubt['kind'], string][] = [
    [
      to?.hidden === true && !to.uncovered,
      'object',
      `the ${name} went out of sight, and its place is where it was last seen`,
    ],
    [!to?.hidden && certainty <= SURE_OF_OBJECT, 'object', `it is not certain that the ${name} is what was carried`],
    [step.reference === step.pick, 'no_reference', `no other object was found to place the ${name} by`],
    [
      to?.onUnknown === true && !['in', 'on'].includes(step.relation),
      'relation',
      `the ${name} seems to have been put on or against something that was not made out`,
    ],
    [shadowy.has(step.reference), 'relation', `the ${reference} may only be a shadow`],
    [
      clarity < SURE_OF_RELATION,
      'relation',
      `"${RELATION_WORDS[step.relation]} the ${reference}" is only one way to read where it ended`,
    ],
  ];
  return doubts
    .filter(([holds]) => holds)
    .map(([, kind, cause]) => ({ kind, step: index, at: step.placedAt, message: `In step ${index + 1}, ${cause}.` }));
}
