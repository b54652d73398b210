import type { Wording } from './wording.ts';

/** Messages about threads that began outside seatmux, or that are open outside it. */
export const adoption: Wording = {
  '{provider} cannot list its threads.': '{provider} 无法列出它的会话。',
  'The thread {id} is open outside seatmux: {provider} has it open in process {count}.':
    '会话 {id} 已在 seatmux 之外打开：{provider} 的进程 {count} 正打开着它。',
  'The thread {id} may be open outside seatmux: {provider} runs in its folder as process {count}.':
    '会话 {id} 可能已在 seatmux 之外打开：{provider} 正在它的文件夹中运行（进程 {count}）。',
  'The thread {id} may be open outside seatmux: {provider} runs on {machine}.':
    '会话 {id} 可能已在 seatmux 之外打开：{provider} 正在 {machine} 上运行。',
  'The thread {id} may be open outside seatmux: the check failed ({text}).':
    '会话 {id} 可能已在 seatmux 之外打开：检查失败（{text}）。',
  'This task forks the thread, and the seat continues in the copy.': '本任务将它分叉，席位在副本中继续。',
  '{provider} cannot fork it.': '{provider} 不能分叉它。',
  'Close that program, then try again.': '请关闭那个程序，然后重试。',
  "The agent's reply to session/list could not be read.": '无法读取智能体对 session/list 的回复。',
};
