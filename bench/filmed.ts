import type { Command } from 'commander';
import { between } from '../cli/between.ts';
import { existsSync } from 'node:fs';
import { mkdir, mkdtempDisposable, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { simulate } from '../edge-agent/simulate.ts';
import { filmedTask } from '../layers/evaluate/execute/filmed-task.ts';
import { causeOf, CAUSES, judgeFilmed, type Cause } from '../layers/evaluate/execute/filmed-verdict.ts';
import { makeDemonstration, type Demonstration } from '../layers/evaluate/synthetic/demonstration.ts';
import { renderDemonstration } from '../layers/evaluate/synthetic/write-dataset.ts';
import { planFromVideo } from '../layers/pipeline/plan-from-video.ts';
import { Plan, type VideoPlan } from '../layers/plan/plan.ts';
import { SIDES, type Side } from '../layers/plan/relations.ts';
import { scorePlan } from '../layers/plan/score.ts';
import { Execution } from '../layers/robot/execute/execute.ts';
import { startFinder } from '../layers/vision/find/finder.ts';
import { quantile } from '../layers/vision/numbers.ts';
import { ModelStore } from '../models/load.ts';

interface FilmedOptions {
  readonly runs: number;
  readonly seed: number;
  readonly keep?: string;
}

interface Run {
  readonly id: string;
  readonly side: Side;
  /** Absent for a success. */
  readonly cause?: Cause;
  readonly detail?: string;
  readonly isPlanRight: boolean;
  readonly hasDoubts: boolean;
  /** Of a right plan that ran to its end. */
  readonly errorsMm: readonly number[];
}

const STEP_COUNTS = [3, 4, 5, 6];

export function register(program: Command): void {
  program
    .command('filmed')
    .description('end to end: a synthetic video is planned, and the plan is run in a shuffled simulated cell')
    .option('--runs <number>', 'how many videos', between(1), 40)
    .option('--seed <number>', 'the first seed', between(0), 6400)
    .option('--keep <folder>', 'keep videos, plans and logs here, and use the videos and plans that are here already')
    .option('--json', 'print the figures as one line of JSON')
    .action(async (options: FilmedOptions & { json?: boolean }) => {
      console.log(JSON.stringify(await benchFilmed(options), null, options.json ? 0 : 2));
    });
}

async function benchFilmed({ runs: count, seed: first, keep }: FilmedOptions): Promise<object> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'showtell-bench-'));
  const folder = keep ?? scratch.path;
  await mkdir(folder, { recursive: true });
  const models = new ModelStore();
  await using finder = await startFinder([]);
  const runs: Run[] = [];
  for (let seed = first; seed < first + count; seed++) {
    // Every sixteen seeds pair each side with each length.
    const side = SIDES[seed % SIDES.length];
    const steps = STEP_COUNTS[(seed + Math.floor(seed / SIDES.length)) % STEP_COUNTS.length];
    const demo = makeDemonstration({ seed, steps });
    const { id } = demo.truth;
    const plan = { ...(await planOf(demo, folder, models)), side };
    const [task, out] = [filmedTask(demo, side), join(folder, `${id}-run`)];
    await rm(out, { recursive: true, force: true });
    const { result: execution, truth } = await simulate(
      { plan, setup: task.setup, pictures: {} },
      {
        out,
        finder,
        work: async (station) => {
          const running = new Execution(station, plan);
          return { result: await running.run(), lacksObjects: running.lacksObjects };
        },
      },
    );
    const [{ result, lacksObjects }, verdict] = [execution, judgeFilmed(task, truth)];
    const [isPlanRight, isDone] = [scorePlan(plan, demo.truth).exact, result.outcome === 'done'];
    const cause = verdict.success && isDone ? undefined : causeOf(isPlanRight, lacksObjects, result);
    const detail = cause && (result.message ?? verdict.faults.join(' '));
    console.error(`${id} from ${side}: ${cause ? `${cause}. ${detail}` : 'as shown'}`);
    const errorsMm = isPlanRight && isDone ? verdict.errorsMm : [];
    runs.push({ id, side, cause, detail, isPlanRight, hasDoubts: plan.doubts.length > 0, errorsMm });
  }
  return summaryOf(runs);
}

/** Files get their names only once they are whole, so that a run that was cut short leaves nothing half made. */
async function planOf(demo: Demonstration, folder: string, models: ModelStore): Promise<VideoPlan> {
  const [video, file] = [join(folder, demo.truth.file), join(folder, `${demo.truth.id}.json`)];
  const partial = join(folder, `partial-${demo.truth.file}`);
  if (!existsSync(file)) {
    if (!existsSync(video)) {
      await renderDemonstration(demo, partial);
      await rename(partial, video);
    }
    await writeFile(partial, JSON.stringify(await planFromVideo(video, { models })));
    await rename(partial, file);
  }
  return Plan.parse(JSON.parse(await readFile(file, 'utf8'))) as VideoPlan;
}

function summaryOf(runs: readonly Run[]): object {
  const [good, bad] = [runs.filter(({ cause }) => !cause), runs.filter(({ cause }) => cause)];
  const errors = runs.flatMap(({ errorsMm }) => errorsMm);
  const errorAt = (share: number): number | null =>
    errors.length > 0 ? Number(quantile(errors, share).toFixed(1)) : null;
  const from = (side: Side, among: readonly Run[]): number => among.filter((run) => run.side === side).length;
  return {
    runs: runs.length,
    rightPlans: runs.filter(({ isPlanRight }) => isPlanRight).length,
    asShown: good.length,
    rate: Number((good.length / runs.length).toFixed(3)),
    asShownWithDoubts: good.filter(({ hasDoubts }) => hasDoubts).length,
    bySide: Object.fromEntries(SIDES.map((side) => [side, [from(side, good), from(side, runs)]])),
    causes: Object.fromEntries(CAUSES.map((cause) => [cause, bad.filter((run) => run.cause === cause).length])),
    errorMm: { median: errorAt(0.5), p95: errorAt(0.95) },
    failures: bad.map(({ id, side, cause, detail }) => ({ id, side, cause, detail })),
  };
}
