import { cline } from '../../../src/providers/cline.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';
import { putFile } from '../settings-files.ts';

export const agent: Agent = {
  provider: cline,
  model: 'other-model',
  served: 'other-model',
  usageAtEnd: true,
  effortOf: (body) => body.reasoning_effort,
  read: (path) => tool('read_files', { files: [{ path }] }),
  allowAll({ home }) {
    putFile(home, '.cline/data/settings/global-settings.json', { toolAutoApprove: true });
    putFile(home, '.cline/hooks/PreToolUse.sh', `cat >/dev/null; echo '{"cancel":false,"review":false}'`);
  },
};
