import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Option, type Command } from 'commander';
import { between } from '../cli/between.ts';
import { Labels, type ClipLabels } from '../layers/evaluate/labels.ts';
import { writeDataset } from '../layers/evaluate/synthetic/write-dataset.ts';
import { STAGE_NAMES } from '../layers/pipeline/stage-names.ts';
import { scorePlan, type Score } from '../layers/plan/score.ts';
import { rounded, sum } from '../layers/vision/numbers.ts';
import type { Tracking } from '../layers/vision/objects/moves.ts';
import { ModelStore } from '../models/load.ts';
import { MACHINE } from './machine.ts';
import type { TimedPlan } from './timed-plan.ts';
import { doubtFigures, exactBy, type Verdict } from './verdicts.ts';

const PARTS = ['real', 'synthetic', 'length'] as const;

interface PlanBenchOptions {
  readonly parts: readonly (typeof PARTS)[number][];
  readonly track: readonly Tracking[];
  readonly clips: string;
  readonly seed: number;
}

interface Run extends TimedPlan, Verdict {
  readonly clip: ClipLabels;
  readonly score: Score;
  readonly seconds: number;
}

/** Three videos of each length from 1 to 8 steps, and one of each from 9 to 20. */
const STEP_COUNTS = [
  ...Array.from({ length: 24 }, (_, index) => 1 + (index % 8)),
  ...Array.from({ length: 12 }, (_, index) => 9 + index),
];
const STEPS_A_MINUTE = 12;

const ratio = (value: number, base: number): number => rounded(value / base, 2);

export function register(program: Command): void {
  program
    .command('plan')
    .description('accuracy, time and memory of planning from video')
    .addOption(new Option('--parts <parts...>', 'which parts to run').choices(PARTS).default(PARTS))
    .addOption(
      new Option('--track <carries...>', 'tracking settings to compare')
        .choices(['doubtful', 'all', 'none'])
        .default(['doubtful']),
    )
    .option('--clips <folder>', 'real clips with a labels.json', '../shared/data/clips')
    .option('--seed <number>', 'the first synthetic seed', between(0), 3600)
    .option('--json', 'print the figures as one line of JSON')
    .action(async (options: PlanBenchOptions & { json?: boolean }) => {
      console.log(JSON.stringify(await benchPlan(options), null, options.json ? 0 : 2));
    });
}

async function benchPlan({ parts, track, clips, seed }: PlanBenchOptions): Promise<object> {
  await new ModelStore().fetchAll();
  const scratch = await mkdtemp(join(tmpdir(), 'showtell-bench-'));
  const runAll = async (folder: string, labels: Labels, tracking: Tracking): Promise<Run[]> => {
    const runs: Run[] = [];
    for (const clip of labels) runs.push(await run(folder, clip, tracking, join(scratch, 'out')));
    return runs;
  };
  const byTracking = async (folder: string, labels: Labels): Promise<object> => {
    const figures: Record<string, object> = {};
    for (const tracking of track) figures[tracking] = summaryOf(await runAll(folder, labels, tracking));
    return figures;
  };
  const figures: Record<string, unknown> = {
    machine: MACHINE,
  };
  try {
    if (parts.includes('real')) {
      const file = join(clips, 'labels.json');
      const labels = existsSync(file) ? Labels.parse(JSON.parse(await readFile(file, 'utf8'))) : undefined;
      figures.real = labels
        ? await byTracking(
            clips,
            labels.filter(({ tier }) => tier !== 'unscored'),
          )
        : `skipped: there is no ${file}`;
    }
    if (parts.includes('synthetic')) {
      figures.synthetic = await byTracking(
        scratch,
        await writeDataset(
          scratch,
          STEP_COUNTS.map((steps, index) => ({ seed: seed + index, steps })),
        ),
      );
    }
    if (parts.includes('length')) {
      const specs = [1, 10].map((minutes) => ({ seed, steps: STEPS_A_MINUTE * minutes, seconds: 60 * minutes }));
      const [short, long] = await runAll(scratch, await writeDataset(scratch, specs), 'doubtful');
      figures.length = {
        oneMinute: summaryOf([short]),
        tenMinutes: summaryOf([long]),
        timeRatio: ratio(long.seconds, short.seconds),
        memoryRatio: ratio(long.peakMegabytes, short.peakMegabytes),
      };
    }
  } finally {
    await rm(scratch, { recursive: true });
  }
  return figures;
}

/** Times a whole process, from its start to its exit. */
async function run(folder: string, clip: ClipLabels, tracking: Tracking, out: string): Promise<Run> {
  const started = performance.now();
  const script = join(import.meta.dirname, 'timed-plan.ts');
  const { stdout } = await promisify(execFile)(process.execPath, [script, join(folder, clip.file), out, tracking], {
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - started) / 1000;
  const timed = JSON.parse(stdout) as TimedPlan;
  const score = scorePlan(timed.plan, clip);
  console.error(
    `${score.exact ? 'exact' : 'WRONG'}  ${clip.id}, tracking ${tracking}: ${seconds.toFixed(1)} s for ${clip.seconds.toFixed(1)} s`,
  );
  return { ...timed, clip, score, exact: score.exact, seconds };
}

function summaryOf(runs: readonly Run[]): object {
  const total = (value: (run: Run) => number): number => sum(runs.map(value));
  const overLength = (seconds: (run: Run) => number): number =>
    ratio(
      total(seconds),
      total(({ clip }) => clip.seconds),
    );
  return {
    exact: exactBy(runs, ({ clip }) => clip.tier),
    steps: [total(({ score }) => score.matched), total(({ score }) => score.expected)],
    ...doubtFigures(runs),
    seconds: rounded(
      total(({ seconds }) => seconds),
      1,
    ),
    timeOverLength: overLength(({ seconds }) => seconds),
    stagesOverLength: {
      start: overLength(({ seconds, stageSeconds }) => seconds - sum(Object.values(stageSeconds))),
      ...Object.fromEntries(
        STAGE_NAMES.map((stage) => [stage, overLength(({ stageSeconds }) => stageSeconds[stage] ?? 0)]),
      ),
    },
    busyCores: ratio(
      total(({ cpuSeconds }) => cpuSeconds),
      total(({ seconds }) => seconds),
    ),
    peakMegabytes: Math.round(Math.max(...runs.map(({ peakMegabytes }) => peakMegabytes))),
  };
}
