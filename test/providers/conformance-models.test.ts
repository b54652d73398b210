// Every provider lists its models as its `abilities` say, and takes what it has listed.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Agent } from './agent.ts';
import { modelCalls, test } from './seat.ts';

const agents: Agent[] = Object.values(import.meta.glob('./agents/*.ts', { eager: true })).map(({ agent }) => agent);
const listing = agents.filter(({ provider }) => provider.abilities.listsModels);

/** One entry of each pinned CLI whose protocol tells the efforts of every model. */
const known = {
  claude: { model: 'sonnet', efforts: ['low', 'medium', 'high', 'xhigh', 'max'] },
  codex: { model: 'gpt-6.2-sol', efforts: ['low', 'medium', 'high', 'xhigh', 'max', 'ultra'] },
  grok: { model: 'grok-4.5', efforts: ['high', 'medium', 'low'] },
  pi: { model: 'anthropic/claude-fable-5', efforts: ['minimal', 'low', 'medium', 'high', 'xhigh', 'max'] },
};

test.for(listing)(
  '$provider.id lists its models for no tokens',
  async ({ provider, model, takesAnyModel }, { box, open }) => {
    const seat = await open(provider, { tier: provider.abilities.tiers[0], access: 'read' });
    expect((await seat.probe()).outcome).toEqual({ status: 'succeeded' });
    const models = await seat.thread.models();
    expect(models.length).toBeGreaterThan(0);
    // The conformance suite runs a turn on this model, so it is listed by the name that a task gives.
    if (!takesAnyModel)
      expect(models.map((each) => each.model)).toContainEqual(expect.stringMatching(`^${model}(-\\w+)?$`));
    if (provider.id in known) expect(models).toContainEqual(known[provider.id]);
    expect(modelCalls(box)).toEqual([]);

    if (provider.id !== 'grok') return;
    const kept = () => readdirSync(join(box.home, '.grok/sessions'), { recursive: true }).join();
    expect(kept()).toContain(seat.session().sessionId);
    await seat.thread.discard();
    await seat.end();
    expect(kept()).not.toContain(seat.session().sessionId);
  },
);
