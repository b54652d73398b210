import type { Wording } from './wording.ts';

/** Of threads that began outside seatmux, or are open there. */
export const adoption: Wording = {
  '{provider} cannot list its threads.': '{provider} 无法列出它的会话。',
  'These can: {list}.': '这些可以：{list}。',
  "The agent's reply to session/list could not be read.": '无法读取智能体对 session/list 的回复。',
};
