import type { Settings } from './schema.ts';

/** What a boss loses when the setting `tools` turns a group off. `arguments` are hidden, but still accepted. */
const toolGroups: Record<keyof Settings['tools'], { tools: string[]; skill: string; arguments?: string[] }> = {
  meetings: {
    tools: ['run_round', 'decide_answers'],
    skill: 'seatmux-meeting',
    arguments: ['since_round', 'include_private', 'kind'],
  },
  teams: { tools: ['team'], skill: 'seatmux-team' },
  handover: { tools: ['handover'], skill: 'seatmux-handover' },
};

export const skillNames = [
  'seatmux-manager',
  'seatmux-coordination',
  'seatmux-review',
  ...Object.values(toolGroups).map(({ skill }) => skill),
];

export type ToolGroup = (typeof toolGroups)[keyof typeof toolGroups] & { name: string };

export function groupsLeftOut({ tools }: Settings): ToolGroup[] {
  return Object.entries(toolGroups)
    .filter(([name]) => !tools[name as keyof typeof tools])
    .map(([name, group]) => ({ name, ...group }));
}
