import { describeStep } from '../layers/plan/describe.ts';
import type { Plan } from '../layers/plan/plan.ts';

/** A plan as a person reads it in the terminal. */
export function reportOf(plan: Plan): string {
  const steps = plan.steps.map((step, index) => {
    const when = `${step.pickedAt.toFixed(1)} to ${step.placedAt.toFixed(1)} s`;
    return `${index + 1}. ${describeStep(plan, step)}  (${step.pick} by ${step.reference}, ${when}, confidence ${step.confidence.toFixed(2)})`;
  });
  // With no steps, the doubt already tells what was seen.
  const leftOut = steps.length > 0 ? (plan.leftOut ?? []) : [];
  const sections = {
    Steps: steps,
    'Left out': leftOut.map(({ message }) => message),
    Doubts: plan.doubts.map(({ message }) => message),
  };
  return Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [title, ...lines].join('\n  '))
    .join('\n\n');
}
