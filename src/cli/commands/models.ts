import { memberNamed } from '../../core/roster/members.ts';
import { CliModels } from '../../features/members/cli-models.ts';
import { SettingsFile } from '../../settings/settings-file.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { ownRoster } from '../own-roster.ts';
import { print } from '../print/output.ts';
import { listTable } from '../print/table.ts';

/**
 * Always asks the CLI, which also refreshes the cache that completion and the control room use. Needs no supervisor.
 */
export async function models(context: Context, provider: string, flags: JsonFlag): ExitCode {
  const settings = new SettingsFile(context.home.settings).strict();
  const member = memberNamed(settings, provider);
  const { roster, caller } = ownRoster(context, settings);
  const list = await new CliModels(context.home.folder, roster).list(member, caller, settings, true);
  const rows = list.models.map(({ model, efforts = [] }) => [model, efforts.join(', ')]);
  const none = `${member.provider.id} lists none of the models that the settings allow.`;
  print(context, flags, list, listTable(['MODEL', 'EFFORTS'], rows, none));
}
