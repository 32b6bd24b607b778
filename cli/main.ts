#!/usr/bin/env node
import { enableCompileCache } from 'node:module';
import { Command, CommanderError, Option } from 'commander';
import { InputError, ShowtellError } from '../layers/plan/errors.ts';
import type { PlanFlags } from './plan.ts';

enableCompileCache();

const program = new Command('showtell').description('Show a task on video, and get a plan for a robot.').exitOverride();

const withPlanFlags = (command: Command): Command =>
  command
    .option('--out <folder>', 'where the plan and its pictures go (default: a new folder in showtell-out)')
    .addOption(
      new Option('--track <carries>', 'which carries SAM2 tracks')
        .choices(['doubtful', 'all', 'none'])
        .default('doubtful'),
    )
    .option('--models <folder>', 'a folder that holds the models, so that nothing is downloaded')
    .option('--json', 'print the plan as JSON');

// Each command loads its own code, so that none waits for another's libraries.
withPlanFlags(program.command('plan'))
  .description('turn a video of a demonstration into a plan')
  .argument('<video>', 'an MP4, MOV, WebM, MKV, AVI or GIF file')
  .action(async (video: string, flags: PlanFlags) => (await import('./plan.ts')).plan(video, flags));

withPlanFlags(program.command('sample'))
  .description('render a short demonstration, and plan it')
  .action(async (flags: PlanFlags) => (await import('./sample.ts')).sample(flags));

program
  .command('schema')
  .description("print the plan's JSON Schema")
  .action(async () =>
    console.log(JSON.stringify((await import('../layers/plan/json-schema.ts')).planJsonSchema(), null, 2)),
  );

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (error instanceof ShowtellError) {
    console.error(error.message);
    process.exitCode = error instanceof InputError ? 2 : 1;
  } else throw error;
}
