import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { ModelStore, Plan, planFromVideo } from '../../../index.ts';
import { Labels } from '../../../layers/evaluate/labels.ts';
import { makeDemonstration } from '../../../layers/evaluate/synthetic/demonstration.ts';
import { renderDemonstration } from '../../../layers/evaluate/synthetic/write-dataset.ts';
import { scorePlan } from '../../../layers/plan/score.ts';
import { hasSharedData, sharedData } from '../../shared-data.ts';

const models = new ModelStore();
const folder = mkdtempSync(join(tmpdir(), 'showtell-pipeline-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function planned(spec, options) {
  const demo = makeDemonstration(spec);
  const video = join(folder, demo.truth.file);
  await renderDemonstration(demo, video);
  const plan = Plan.parse(await planFromVideo(video, { models, ...options }));
  return { plan, truth: demo.truth, score: scorePlan(plan, demo.truth) };
}

test('eleven steps under a shaking camera, with things moved again and again, are all read and timed', async () => {
  const { plan, truth, score } = await planned({ seed: 18, steps: 11 });

  expect(score).toMatchObject({ exact: true });
  plan.steps.forEach(({ pickedAt, placedAt }, index) => {
    expect(Math.abs(pickedAt - truth.steps[index].t_pick)).toBeLessThan(1);
    expect(Math.abs(placedAt - truth.steps[index].t_place)).toBeLessThan(1);
  });
});

test.each(['all', 'none'])('identical blocks keep their ids with tracking set to %s', async (tracking) => {
  expect((await planned({ seed: 10, steps: 2 }, { tracking })).score).toMatchObject({ exact: true });
});

test('touching things, and lifting them to put them back, makes no step and says so', async () => {
  const { plan } = await planned({ seed: 3, steps: 0 });

  expect(plan.steps).toEqual([]);
  expect(plan.doubts[0].kind).toBe('no_steps');
});

describe.skipIf(!hasSharedData)('real clips', () => {
  test.each(['longvil_blocks', 'orion_breakfast', 'seedo_wooden', 'spot_mug_coaster', 'rs_pour', 'lfd_lift_portrait'])(
    '%s gets exactly its labelled steps',
    async (id) => {
      const clip = Labels.parse(JSON.parse(readFileSync(sharedData('clips/labels.json'), 'utf8'))).find(
        (other) => other.id === id,
      );
      const plan = await planFromVideo(sharedData(`clips/${clip.file}`), { models });

      expect(scorePlan(Plan.parse(plan), clip)).toMatchObject({ exact: true });
    },
  );
});
