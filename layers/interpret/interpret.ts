import type { Plan, Point, Step } from '../plan/plan.ts';
import { distance, longSideOf } from '../vision/box.ts';
import { centreOf, type Mask } from '../vision/mask.ts';
import { stayAt, type Scene } from '../vision/objects/scene.ts';
import { placementOf, supportOf, type Lying } from './placement.ts';

export function interpret(scene: Scene): Plan {
  const pointOf = (mask: Mask): Point => [centreOf(mask)[0] / scene.canvas.width, centreOf(mask)[1] / scene.canvas.height];
  const steps: Step[] = [];
  for (const carry of scene.carries) {
    const { from, to } = carry;
    if (!to) continue;
    const othersAt = (time: number): Lying[] => scene.things.flatMap((thing) => {
      const stay = stayAt(thing, time);
      return stay && thing.id !== carry.thing ? [{ thing, stay }] : [];
    });
    const placement = placementOf(to, from.mask, othersAt(to.from));
    const moved = distance(centreOf(from.mask), centreOf(to.mask)) / longSideOf(from.mask.box);
    if (moved < 0.55) continue;
    steps.push({ action: 'pick_place', pick: carry.thing, relation: placement?.relation ?? 'left_of', reference: placement?.reference.thing.id ?? carry.thing, pickedAt: from.until, placedAt: to.from, from: pointOf(from.mask), to: pointOf(to.mask), confidence: carry.certainty * (placement?.clarity ?? 0) });
  }
  return { format: 1, objects: scene.things.map((thing) => ({ id: thing.id, name: `${thing.colour} ${thing.label ?? 'object'}`, start: pointOf(thing.stays[0].mask) })), steps, doubts: [] };
}
