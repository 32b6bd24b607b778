export { planFromVideo, type PlanOptions, type Progress } from './layers/pipeline/plan-from-video.ts';
export { describeStep } from './layers/plan/describe.ts';
export { InputError, ShowtellError } from './layers/plan/errors.ts';
export { Plan, type Doubt, type LeftOut, type PlanObject, type Step } from './layers/plan/plan.ts';
export type { Relation } from './layers/plan/relations.ts';
export { ModelStore } from './models/load.ts';
