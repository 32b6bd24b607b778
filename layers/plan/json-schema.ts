import { z } from 'zod';
import { Plan } from './plan.ts';

/** The plan's JSON Schema. It allows other fields, so that a checker keeps working when a later release adds some. */
export const planJsonSchema = (): object => z.toJSONSchema(Plan, { io: 'input' });
