import type { Plan, Step } from './plan.ts';
import { RELATION_WORDS } from './relations.ts';

/** A step as a sentence, such as "Put the red cup to the left of the blue bowl". */
export function describeStep({ objects }: Pick<Plan, 'objects'>, step: Step): string {
  const the = (id: string): string => `the ${objects.find((object) => object.id === id)?.name ?? id}`;
  const target = `${RELATION_WORDS[step.relation]} ${step.reference === step.pick ? 'where it was' : the(step.reference)}`;
  if (!step.takenFrom) return `Put ${the(step.pick)} ${target}`;
  const off = step.takenFrom.relation === 'in' ? 'out of' : 'off';
  return `Take ${the(step.pick)} ${off} ${the(step.takenFrom.reference)} and put it ${target}`;
}
