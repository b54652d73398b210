import { exportText } from '../../text/export-text.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';

export async function exportRecord(context: Context, id: string, flags: JsonFlag & { private?: boolean }): ExitCode {
  const found = await connect(context).request('show', { id, include_private: flags.private, masked: true });
  context.stdout.write(exportText(found, flags.json ? 'json' : 'markdown'));
}
