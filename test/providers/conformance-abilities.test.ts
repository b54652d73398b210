// Tests each provider that declares support for listing models, images, forks or output schemas.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { png } from '../support/png.ts';
import type { Agent } from './agent.ts';
import { allow, modelCalls, sharedSeat, test } from './seat.ts';

const unknownThread = '0a0a0a0a-0a0a-4a0a-8a0a-0a0a0a0a0a0a';
const succeeded = { status: 'succeeded' };
const images = [100, 200].map((shade) => ({ mimeType: 'image/png', data: png(shade).toString('base64') }));
const outputSchema = {
  type: 'object',
  properties: { is_prime: { type: 'boolean' } },
  required: ['is_prime'],
  additionalProperties: false,
};

/** One expected model from each pinned CLI whose protocol lists every model's efforts. */
const known = {
  claude: { model: 'sonnet', efforts: ['low', 'medium', 'high', 'xhigh', 'max'] },
  codex: { model: 'gpt-6.2-sol', efforts: ['low', 'medium', 'high', 'xhigh', 'max', 'ultra'] },
  grok: { model: 'grok-4.5', efforts: ['high', 'medium', 'low'] },
  pi: { model: 'anthropic/claude-fable-5', efforts: ['minimal', 'low', 'medium', 'high', 'xhigh', 'max'] },
};

const agents: Agent[] = Object.values(import.meta.glob('./agents/*.ts', { eager: true })).map(({ agent }) => agent);

describe.for(agents)('$provider.id', (agent) => {
  const { provider, served } = agent;
  const can = provider.abilities;
  const narrowest = { tier: can.tiers[0] };

  const warmSeat = sharedSeat(provider, { ...narrowest, model: agent.imageModel });

  test.runIf(can.listsModels)('it lists its models for no tokens', async () => {
    const { box, seat } = await warmSeat();
    expect((await seat.probe()).outcome).toEqual(succeeded);
    const models = await seat.thread.models();
    expect(models.length).toBeGreaterThan(0);
    // The conformance suite runs a turn on this model, so it is listed by the name that a task gives.
    if (!agent.takesAnyModel)
      expect(models.map(({ model }) => model)).toContainEqual(expect.stringMatching(`^${agent.model}(-\\w+)?$`));
    if (provider.id in known) expect(models).toContainEqual(known[provider.id]);
    expect(modelCalls(box)).toEqual([]);
  });

  test.runIf(can.images)('images reach the model with the brief', async () => {
    const { box, seat } = await warmSeat();
    seat.send('[[history]]', undefined, images);
    const { outcome, text, asks } = await seat.finished();
    expect({ outcome, asks }).toMatchObject({ outcome: succeeded, asks: [] });
    const heard = served ? JSON.stringify(modelCalls(box)) : text;
    for (const { data } of images) expect(heard).toContain(data);
  });

  test.runIf(can.fork)(
    'a fork of an open thread has its history, works in its own folder, and counts only its own usage',
    async () => {
      const { box, seat: parent, open } = await warmSeat();
      const first = await parent.turn('[[say Shared.]] The word is walnut.');
      const { sessionId } = parent.session();
      const cwd = join(box.root, 'linked', 'elsewhere');
      execFileSync('git', ['worktree', 'add', '--quiet', cwd], { cwd: box.project, env: box.env });

      const fork = await open({ cwd, forkOf: { sessionId, cwd: box.project } });
      const copied = await fork.turn('[[history]] The fork adds almond.');
      expect(copied).toMatchObject({ outcome: succeeded, text: expect.stringMatching(/walnut[^]*almond/) });
      expect(copied.text).not.toMatch(/^Shared\./);
      expect(fork.session().sessionId).not.toBe(sessionId);
      expect(copied.usage && { ...copied.usage, cost_usd: 0 }).toEqual(first.usage && { ...first.usage, cost_usd: 0 });
      expect(copied.usage?.cost_usd ?? 0).toBeLessThanOrEqual(agent.cost ?? 0);
      expect((await fork.turn('[[run touch forked]]', allow)).asks).toHaveLength(1);
      await Promise.all([fork.end(), parent.end()]);

      const [forkAgain, parentAgain] = await Promise.all([
        open({ cwd, resume: fork.session().sessionId }),
        open({ resume: sessionId }),
      ]);
      expect((await forkAgain.turn('[[run touch resumed]] [[history]]', allow)).text).toMatch(/walnut[^]*almond/);
      expect((await parentAgain.turn('[[history]]')).text).toMatch(/walnut(?![^]*almond)/);
      const made = (folder: string) => ['forked', 'resumed'].filter((name) => existsSync(join(folder, name)));
      expect([made(cwd), made(box.project)]).toEqual([['forked', 'resumed'], []]);
    },
  );

  test.runIf(can.fork)('a fork of an unknown thread fails instead of opening blank', async ({ box, open }) => {
    const seat = await open(provider, { ...narrowest, forkOf: { sessionId: unknownThread, cwd: box.project } });
    // The supervisor reports an exit before the thread has opened as a launch error too.
    const end = await seat.turn('[[say hello]]').then(({ outcome }) => outcome.code, String);
    expect(end).toMatch(/^launch_error$|exited with code [1-9]/);
    expect(seat.session()).toBeUndefined();
    expect(modelCalls(box)).toEqual([]);
  });

  test.runIf(agent.textOnlyModel)('a model that cannot see them does not answer without them', async ({ open }) => {
    const seat = await open(provider, { ...narrowest, model: agent.textOnlyModel });
    seat.send('[[say A cat.]]', undefined, images);
    expect(await seat.finished()).toMatchObject({ outcome: { status: 'failed', code: 'unsupported' }, text: '' });
  });

  test.runIf(can.outputSchema === 'plain' || can.outputSchema === 'strict').for(['write', 'read'] as const)(
    'its own support gives the model the schema, with %s access',
    async (access, { box, open }) => {
      const seat = await open(provider, { ...narrowest, access, outputSchema });
      for (const json of ['{"is_prime":true}', '{"is_prime":false}']) {
        const { outcome, text, asks } = await seat.turn(agent.typedAnswer?.(json) ?? `[[say ${json}]]`);
        expect({ outcome, asks }).toMatchObject({ outcome: succeeded, asks: [] });
        expect([outcome.output ?? json, text]).toEqual([json, json]);
      }
      expect(JSON.stringify(modelCalls(box))).toContain(JSON.stringify(outputSchema.properties));
    },
  );
});
