import type { Wording } from './wording.ts';

/** Messages about forks, images and typed answers. */
export const abilities: Wording = {
  '{provider} cannot fork a thread.': '{provider} 无法分叉会话。',
  '{provider} takes no images.': '{provider} 不接受图片。',
  '{provider} cannot take an output_schema.': [
    '{provider} cannot give a typed answer.',
    '{provider} 无法给出结构化回答。',
  ],
  'These CLIs can: {list}.': '这些 CLI 可以：{list}。',
  'Omit fork to continue the thread, or start a new seat and forward what it needs to know.': [
    'Continue the thread instead, or start a new seat.',
    '请改为继续该会话，或新开一个席位。',
  ],
  'Omit session_id, or add fork.': ['Start a new seat, or fork the thread.', '请新开一个席位，或分叉该会话。'],
  'Use one of those CLIs, or omit images.': ['Use one of those.', '请改用其中之一。'],
  'Use one of those CLIs, or omit output_schema.': ['Use one of those.', '请改用其中之一。'],
  'Choose a model that does, or another CLI such as claude or codex.':
    '请选择支持图片的模型，或改用 claude、codex 等其他 CLI。',
  'The parent thread had an unfinished task, so the fork may contain only part of that task.':
    '该会话有任务尚未结束，分叉可能只包含其中一部分。',
  '{provider} opened the thread {id} itself instead of a copy.': '{provider} 打开的是会话 {id} 本身，而不是它的副本。',
  'The worktree gets a copy of the uncommitted work in: {files}.': '工作树会得到这些文件中未提交改动的副本：{files}。',
  "It counts as this task's work, so commit or stash your own copy before you land it.":
    '这些改动算作本任务的工作，合入前请先提交或贮藏你自己的那一份。',
  'The answer does not fit output_schema: {flaws}.': [
    'The answer does not fit its schema: {flaws}.',
    '回答不符合 schema：{flaws}。',
  ],
  'Name one of its candidates.': '请指定其中一个候选。',
  "Send follow-ups to this task's thread, because the original lacks this turn.":
    '后续消息请发到本任务的会话，原会话没有这一轮。',
  'The seat gets one more try.': '席位还有一次机会。',
  'It was not sent {count} of the images in the entries that it had not seen.':
    '它尚未看过的记录中有 {count} 张图片没有发给它。',
};
