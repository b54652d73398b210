import { onTestFinished } from 'vitest';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { RemoteMachine } from '../../src/process/remote/remote-machine.ts';
import { sandbox } from './sandbox.ts';

export const places = ['here', 'on another machine'];

/** A sandbox, and a `Machine` that reaches it: either directly, or over a link whose command prefix is `env`. */
export async function sandboxOn(place: string) {
  const opened = await sandbox();
  const local = new LocalMachine({ homeId: `test${process.pid}`, scratch: opened.env.TMPDIR });
  if (place === 'here') return { ...opened, machine: local };
  const machine = new RemoteMachine({ name: 'far', via: ['env'], env: {}, timeoutSeconds: 60, local });
  onTestFinished(() => machine.disconnect());
  await machine.connect(opened.env);
  return { ...opened, machine };
}
