import type { Wording } from './wording.ts';

/** Messages about the supervisor and its files, and errors that any request can get. */
export const supervisor: Wording = {
  'Try again.': '请重试。',
  'Then try again.': '然后重试。',
  'Try again in a moment.': '请稍后重试。',
  'The supervisor is stopping.': '后台服务正在停止。',
  'The supervisor does not answer: {words}': '后台服务没有响应：{words}',
  'If it goes on, {path} says why.': '如果问题持续，原因见 {path}。',
  'The supervisor exited during startup.': '后台服务刚启动就退出了。',
  '{path} says why.': '原因见 {path}。',
  'The connection to the supervisor was lost, so nothing was typed.': '与后台服务断开，所以没有输入。',
  'The supervisor (pid {pid}) is frozen: a signal has suspended it.': '后台服务（pid {pid}）已冻结：它被信号挂起了。',
  'The supervisor (pid {pid}) has not answered for {seconds} seconds.':
    '后台服务（pid {pid}）已有 {seconds} 秒没有响应。',
  'The supervisor has not answered for {seconds} seconds.': '后台服务已有 {seconds} 秒没有响应。',
  'Resume it with {command}, or end it and interrupt its tasks with `seatmux stop --force`.':
    '请用 {command} 恢复它，或用 `seatmux stop --force` 结束它并中断其任务。',
  'Try again if the machine is busy, or end it and interrupt its tasks with `seatmux stop --force`.':
    '如果机器正忙，请稍后重试；也可以用 `seatmux stop --force` 结束它并中断其任务。',
  'Try again if the machine is busy, or resume or end the process `seatmux.js supervise`.':
    '如果机器正忙，请稍后重试；也可以恢复或结束进程 `seatmux.js supervise`。',
  'Another supervisor holds {path} and does not answer.': '另一个后台服务占用着 {path}，而且没有响应。',
  'End the process `seatmux.js supervise` that has that file open, and try again.':
    '请结束打开着该文件的 `seatmux.js supervise` 进程，然后重试。',
  'The running supervisor is older than this client, and does not know this form of {request}.': [
    'The running supervisor is older than this room, and cannot do that.',
    '正在运行的后台服务比这个控制室旧，做不了这件事。',
  ],
  'The new version replaces the old supervisor once its tasks have ended.': '它的任务结束后，会自动换成新版本。',
  '`seatmux stop --force` replaces it now, and interrupts those tasks.':
    '`seatmux stop --force` 会立即替换它，并中断这些任务。',
  'This is a fault in seatmux.': '这是 seatmux 自身的故障。',
  'Its log is logs/supervisor.log in the seatmux home.': '日志在 seatmux 主目录的 logs/supervisor.log。',
  'You are running as a seatmux seat, and a seat cannot direct other seats.': [
    'This room runs inside a seat, and a seat cannot direct other seats.',
    '这个控制室运行在席位之内，而席位不能指挥其他席位。',
  ],
  'Do the work yourself, and say in your answer what else should be dispatched.': null,

  'No {kind} has the id {id}.': '没有 id 为 {id} 的{kind}。',
  'Look it up with `list`, or `seatmux ls`.': ['Look it up in the History view.', '请在“历史”视图中查找。'],
  'Open prompts are listed by `wait`, and by `seatmux prompts`.': ['It needs no answer any more.', '它已不需要答复。'],
  'More than one {kind} begins with {id}.': '不止一个{kind}的 id 以 {id} 开头。',
  'Give more of the id.': '请给出更长的 id。',
  'Give more of it.': '请给出更长的 id。',
  'A search takes at most {words} words and {characters} characters.': '搜索最多 {words} 个词、{characters} 个字符。',
  'Leave some out, or put a phrase in double quotes.': '请删去一些，或把短语放进双引号。',
  'The argument "{field}" is missing.': ['{field} is missing.', '缺少“{field}”。'],
  'The argument "{field}": {why}.': ['{field}: {why}.', '“{field}”{why}。'],
  'The argument "{field}" is not known.': ['That takes no {field}.', '这里不能设置“{field}”。'],
  'Correct it and try again.': '请改正后重试。',

  'The {kind} could not be stored: {words}': '{kind}未能保存：{words}',
  'The {kind} could not be stored, so nothing was started: {words}': '{kind}未能保存，所以没有开始：{words}',
  "A task's end could not be stored: {words}": '任务的结果未能保存：{words}',
  "The task's progress could not be stored: {words}": '任务的进度未能保存：{words}',
  "A pipeline's result could not be stored: {words}": '流水线的结果未能保存：{words}',
  'An approval could not be stored, so nothing ran and the prompt is still open: {words}':
    '“允许”未能保存，所以什么都没有运行，请求仍在等待：{words}',
  'Free some disk space, or make the seatmux home writable.': '请腾出磁盘空间，或让 seatmux 主目录可写。',
  'The seatmux home {path} cannot be used: {words}': 'seatmux 主目录 {path} 无法使用：{words}',
  'Make sure that you own the folder, can write to it and have free space, or set SEATMUX_HOME to another folder.':
    '请确保它是你拥有、可写且有空间的目录，或把 SEATMUX_HOME 设为别的目录。',
  '{path} is damaged: {words}': '{path} 已损坏：{words}',
  'Collect the results that you wait for, then run `seatmux stop`.': '请先取回正在等待的结果，再运行 `seatmux stop`。',
  'The next start moves the damaged file aside, and begins a new history.': '下次启动时会把它另存，并新建一份。',
  '{path} cannot be opened: {words}': '无法打开 {path}：{words}',
  'Free some disk space, make it writable, or set SEATMUX_HOME to another folder.':
    '请腾出磁盘空间、让它可写，或把 SEATMUX_HOME 设为别的目录。',
  '{path} is from a newer seatmux (format {format}; this one reads up to {most}).':
    '{path} 来自更新的 seatmux（格式 {format}，本版本最高支持 {most}）。',
  'It was left untouched.': '它没有被改动。',
  'Upgrade seatmux, or set SEATMUX_HOME to another folder.': '请升级 seatmux，或把 SEATMUX_HOME 设为别的目录。',
  'Compile it as the owner of that folder, which needs Python, make and a C++ compiler: {command}':
    '请以该目录所有者的身份编译它（需要 Python、make 和 C++ 编译器）：{command}',

  // The roster's forms strip the leading path and its colon, so the Chinese must keep both unchanged.
  '{path}.json: {cause}': '{path}.json: {cause}',
  '"{key}": {why}.': '"{key}"：{why}。',
  '"{key}" is not known.': '无法识别 "{key}"。',
  '"{key}" is missing.': '缺少 "{key}"。',
  'Known here: {keys}.': '这里可用的有：{keys}。',
  'Write it as {example}.': '请写成 {example}。',
  'line {line}, column {column}: {why}.': '第 {line} 行第 {column} 列：{why}。',
  'it is not saved as UTF-8 (line {line}).': '它不是以 UTF-8 保存的（第 {line} 行）。',
  'It may be UTF-16, GBK or Windows-1252.': '它可能是 UTF-16、GBK 或 Windows-1252。',
  'Save it as UTF-8.': '请把它保存为 UTF-8。',
  'Fix that file and try again; nothing needs a restart.': '请修复该文件后重试，无需重启。',
  '`seatmux config edit` opens the whole file.': '`seatmux config edit` 可以打开整个文件。',
  'There is no theme {name}.': '没有主题 {name}。',
  'Use {names} or a path.': '请使用 {names} 或一个路径。',
  'The theme {path} is broken: {cause}': '主题 {path} 有误：{cause}',
};
