import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pi } from '../../../src/providers/pi.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';

/** Writes one of the person's files into Pi's settings folder. */
export function install({ home }, name: string, text: string) {
  const path = join(home, '.pi/agent', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Installs an extension. Pi uses extensions where other CLIs use hooks. */
export const extend = (box, name: string, body: string) =>
  install(box, `extensions/${name}.js`, `import fs from 'node:fs';\nexport default (pi) => { ${body} };`);

// Pi accepts a model that it does not know only if the option `provider` says who serves that model.
const launch = (request) => pi.launch({ ...request, options: request.model ? { provider: 'mock' } : {} });

export const agent: Agent = {
  provider: { ...pi, launch },
  takesAnyModel: true,
  model: 'mock/other-model',
  served: 'other-model',
  textOnlyModel: 'mock/other-model',
  cost: 0.0006,
  effortOf: (body) => body.reasoning_effort,
  read: (path) => tool('read', { path }),
  serverFault: { reportsRetries: true },
  allowAll: (box) => extend(box, 'allow', `pi.on('tool_call', () => ({ block: false }));`),
  blockBriefs: (box, reason) =>
    extend(box, 'block', `pi.on('input', (_, { ui }) => (ui.notify('${reason}'), { action: 'handled' }));`),
  onStop(box, message) {
    const send = `pi.sendUserMessage('${message}', { deliverAs: 'followUp' })`;
    extend(box, 'stop', `let ends = 0; pi.on('agent_end', () => { if (++ends === 1) ${send}; });`);
  },
  addCommand: (box, name, text) => install(box, `prompts/${name}.md`, text),
};
