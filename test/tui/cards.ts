export const noon = Date.UTC(2030, 0, 1, 12);

export function card(id, fields = {}) {
  return {
    invocation_id: id,
    seat_id: `seat-${id}`,
    workspace: { id: 'shop', title: 'shop', host: 'claude' },
    title: `Task ${id}`,
    provider: 'codex',
    tier: 'auto',
    access: 'write',
    cwd: '/code/shop',
    status: 'running',
    created_at: noon,
    started_at: noon,
    unread: false,
    ...fields,
  };
}

export const ended = (id, status = 'succeeded', fields = {}) =>
  card(id, { status, outcome: status === 'succeeded' ? 'unchecked' : status, ended_at: noon, unread: true, ...fields });

export const prompt = (id, ask, task = 'a') => ({
  prompt_id: id,
  invocation_id: task,
  provider: 'codex',
  role: 'worker',
  cwd: '/code/shop',
  created_at: new Date(noon).toISOString(),
  ask,
});

export const toRun = (command, input = {}) => ({
  kind: 'permission',
  tool_name: 'Bash',
  input: { command, ...input },
  action: { type: 'command', command },
});

export const numbered = (count, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}`).join('\n');
