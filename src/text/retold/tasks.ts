import type { Wording } from './wording.ts';

const startAnew = ['Start a new task instead.', '请改为发起新任务。'] as const;

/** Starting a task, how it ends, and what is sent to its seat. */
export const tasks: Wording = {
  '{provider} cannot continue a thread.': '{provider} 不能继续会话。',
  'Omit session_id, and forward what it needs to know.': [
    'Start a new task, or forward its answer to a new seat.',
    '请发起新任务，或把它的回答转给新席位。',
  ],
  'Omit session_id to start a new one.': startAnew,
  'Name no machine, or omit session_id to open a new seat on {machine}.': startAnew,
  'Name {provider}, or omit session_id to open a new {other} seat.': startAnew,
  'No task has run on the session {id}.': '没有任务在会话 {id} 上运行过。',
  'Check the id.': null,
  'To continue a thread that was made outside seatmux, also give provider and cwd.': null,
  'Forward the message_id that came with a result, not its invocation_id.': null,
  'Forward the message_id that came with a result.': [
    'Forward the answer of a seat instead.',
    '请改为转发某个席位的回答。',
  ],
  'Use the message_id of a task that has ended; read_conversation lists them.': null,
  'The task has ended.': '任务已结束。',
  'The task was cancelled.': '任务已取消。',
  'Omit session_id.': startAnew,
  'cwd must be an absolute path, and {path} is not.': [
    'The folder {path} is not an absolute path.',
    '目录 {path} 不是完整路径。',
  ],
  'Give an absolute path, beginning with "/".': '请给出以“/”开头的完整路径。',
  'A "~" is not expanded.': '“~”不会被展开。',
  '{path} does not exist, or is not a folder.': '{path} 不存在，或不是目录。',
  '{path} does not exist on {machine}, or is not a folder.': '{path} 在 {machine} 上不存在，或不是目录。',
  'Create it, or give another cwd.': ['Create it, or choose another folder.', '请创建它，或换一个目录。'],
  'Task {id} ({status}) has no thread to continue.': '任务 {id}（{status}）没有可继续的会话。',
  'This session is on the machine {machine}, and a thread cannot move.': '这个会话在机器 {machine} 上，会话不能迁移。',
  'This task is to run on {machine}, and {path} is a folder of this machine.':
    '这个任务要在 {machine} 上运行，而 {path} 是本机的目录。',
  'Give --cwd as an absolute path on {machine}.': [
    'Give an absolute path on {machine} as its folder.',
    '请填写 {machine} 上的完整路径作为目录。',
  ],
  'This session belongs to {provider}.': '这个会话属于 {provider}。',
  'Task {id} is {status}, and only the answer of a succeeded task can be forwarded.':
    '任务 {id} 的状态是“{status}”，只有已完成任务的回答才能转发。',
  'Leave it out of forward, and quote what matters in the brief.': [
    'Quote what matters in the brief instead.',
    '请改为在任务说明中引用要点。',
  ],
  'No answer has the message_id {id}.': ['The answer {id} is no longer in the history.', '历史中已没有回答 {id}。'],
  'No message has the id {id}.': '没有 id 为 {id} 的消息。',
  'Task {id} has no answer of its own.': '任务 {id} 没有自己的回答。',
  'The brief, with all that it forwards, is {count} bytes.': '任务说明连同转发的内容共 {count} 字节。',
  'The limit is {size} MiB.': '上限是 {size} MiB。',
  'Put the long material in a file in the temp folder, and give its path in the brief.':
    '请把长内容放进临时目录中的文件，并在任务说明里给出路径。',
  '{count} tasks are running, and max_running is {most}.': [
    '{count} tasks are running, and at most {most} may run at once.',
    '已有 {count} 个任务在运行，最多同时运行 {most} 个。',
  ],
  '{count} tasks are running on {machine}, and its max_running is {most}.': [
    '{count} tasks are running on {machine}, and at most {most} may run there at once.',
    '{machine} 上已有 {count} 个任务在运行，最多同时运行 {most} 个。',
  ],
  'Pass queue: true to take a place in line, or wait for a task to end.': [
    'Wait for a task to end, or raise "Tasks at once" in the Roster view.',
    '请等一个任务结束，或在“名册”视图中调高“并发任务数”。',
  ],
  '{count} tasks are queued already, which is the limit.': '已有 {count} 个任务在排队，达到上限。',
  'Wait for some to end, or cancel some.': '请等一些结束，或取消一些。',
  'This seat has task {id} {status}.': '这个席位有任务 {id}，状态是“{status}”。',
  'Name that task in after, or wait for it to end, or cancel it.': [
    'Wait for it to end, or cancel it.',
    '请等它结束，或取消它。',
  ],
  'For a new requirement, use steer.': ['To add to its work, send it a message.', '要补充要求，请给它发消息。'],
  'Wait for it to end, or cancel it.': '请等它结束，或取消它。',
  'Wait for it to end.': '请等它结束。',
  'Wait for it, or cancel it.': '请等它结束，或取消它。',
  'The tier in the settings was narrowed while the task waited.': '它等待期间，权限级别被收窄了。',
  'Start the task again.': '请重新发起。',
  "The person holds session {id} in {provider}'s own screen.": [
    "You hold this thread in {provider}'s own screen.",
    '你正在 {provider} 自己的界面中接管这个会话。',
  ],
  'Leave the session to the person.': null,
  'The session is free again once they hand it back in the control room, or quit that screen.': [
    'Hand it back first, or quit that screen.',
    '请先交还，或退出那个界面。',
  ],

  'Task {id} is running in the same folder, and this one may write.':
    '任务 {id} 正在同一目录运行，而这个任务可以写文件。',
  'Keep their files apart, or pass access: "read".': [
    'Keep their files apart, or give a task a worktree or make it read-only.',
    '请让它们改不同的文件，或给任务一个工作树，或设为只读。',
  ],
  'files_changed is unknown, as git failed: {cause}': [
    'Its changed files are unknown, as git failed: {cause}',
    'git 出错，无法得知改动了哪些文件：{cause}',
  ],
  'files_changed is unknown, as there is no git snapshot to compare with.': [
    'Its changed files are unknown, as there is no git snapshot to compare with.',
    '没有可比较的 git 快照，无法得知改动了哪些文件。',
  ],
  'Look at {path} yourself.': '请自行查看 {path}。',
  'Other writers ran in this repository meanwhile ({files}), so files_changed may include their work.': [
    'Other writers ran in this repository meanwhile ({files}), so its changed files may include their work.',
    '期间还有其他可写任务在这个仓库中运行（{files}），改动的文件可能包含它们的工作。',
  ],
  'files_changed was worked out after the crash, so it may include later changes by others.': [
    'Its changed files were listed after the crash, so they may include later changes by others.',
    '改动的文件是崩溃之后才统计的，可能包含此后别人的改动。',
  ],
  'Files changed while this read-only task ran.': '这个只读任务运行期间有文件被改动。',
  'Check who changed them.': '请确认是谁改的。',
  'seatmux could not tell whether the seat left a command running in the background: {cause}':
    'seatmux 无法判断席位是否留下了后台命令：{cause}',
  'Still running in the background, and may change files: {files}.': '仍在后台运行，可能改动文件：{files}。',
  "Background commands end with the seat's process, after keep_warm_seconds.": [
    "Background commands end with the seat's process, once that has been idle for a while.",
    '席位的进程空闲一段时间后，它会随之结束。',
  ],
  "These background commands ended unfinished with the seat's process: {files}.":
    '未完成就随席位的进程结束了：{files}。',
  'Waiting for the background commands: {files}': '正在等待后台命令：{files}',
  'The seat reports {word} but names nothing under "Not covered".': '席位报告了 {word}，却没有列出未完成的内容。',
  'Ask it what is left.': '请问问它还剩什么。',
  'Tool calls were denied ({files}), so the work may be incomplete.': '有工具调用被拒绝（{files}），工作可能没有做完。',
  'The seat finished this work in task {id}, so it is not done again.': '席位已在任务 {id} 中完成这项工作，不再重做。',
  'The task ended before its seat took the last message from steer.': [
    'The task ended before its seat read the last message.',
    '席位还没读到最后一条消息，任务就结束了。',
  ],
  'The person did not allow the check, so it was not run.': [
    'You did not allow the check, so it was not run.',
    '你没有允许这项检查，所以它没有运行。',
  ],
  'The check failed with exit code {code}.': '检查未通过，退出码 {code}。',
  'The rule: {rule}': '规则：{rule}',
  'The reason: {reason}': '理由：{reason}',
  'Part of this long transcript is left out here.': '记录过长，这里省略了一部分。',
  'The answer exceeded {size} MiB, and only the text up to that limit is kept.':
    '回答超过了 {size} MiB，此前的内容已保留。',
  'Have the seat write long results to a file.': '请让席位把长结果写入文件。',

  'It had not started, so it changed no files.': '它还没有开始，所以没有改动文件。',
  'What it had done to files remains.': '它对文件的改动仍然保留。',
  'The seat had finished, so its answer and its changes to files remain.':
    '席位已经做完，它的回答和对文件的改动都保留着。',
  'The supervisor stopped before this task ended.': '任务结束前，后台服务停止了。',
  'Cancelled by the person.': ['Cancelled by you.', '已由你取消。'],
  'Cancelled by the boss.': '已由主管取消。',
  'The prompt was denied, so the task did not start.': '它的请求被拒绝，所以任务没有开始。',
  'Its thread can be continued.': '它的会话可以继续。',
  "Today's cost has reached daily_cost_usd ({limit}) and further spending was denied, so the task did not start.": [
    "Today's cost has reached the daily budget ({limit}) and further spending was denied, so the task did not start.",
    '今天的费用已达每日预算（{limit}），追加被拒绝，所以任务没有开始。',
  ],
  'The task ended as {status}, but that could not be stored: {words}': '任务的结果是“{status}”，但未能保存：{words}',
  'Free some disk space before the supervisor stops, or its answer is lost.':
    '请在后台服务停止前腾出磁盘空间，否则它的回答会丢失。',

  'The seat of task {id} has finished, so the message was not sent.': '任务 {id} 的席位已经做完，消息没有发出。',
  'Collect its result with wait.': ['Send it again once the task has ended.', '请在任务结束后再发一次。'],
  'Then send a follow-up, with session_id {id}.': null,
  '{provider} cannot continue a thread, so it cannot be steered.': '{provider} 不能继续会话，所以不能中途给它发消息。',
  'Cancel the task, and start another with the whole brief.': '请取消任务，再用完整的任务说明重新发起。',
  'The seat has not yet taken the last message.': '席位还没有读到上一条消息。',
  'The seat reads the message after its running tool call ends, or after its prompt is answered.':
    '当前的工具调用结束或它的请求得到答复后，它就会读到。',
  'Wait; do not send it again.': '请稍等，不要重发。',
  'This is a {kind}, which no seat runs.': '这是一次{kind}，不由席位运行。',
  'Send a message to the seat that did the work, or ask for it again.': '请给做这项工作的席位发消息，或重新发起。',
  '{member} is a meeting member, and gets its turns only from rounds.': '{member} 是会议成员，只在会议的轮次中发言。',
  'Steer it while it speaks, or start a round or a retry in the Meetings view.':
    '可以在它发言时发消息，或在“会议”视图中开始新一轮或重试。',
  '{provider} opened no thread for this seat, so it cannot take a follow-up.':
    '{provider} 没有为这个席位建立会话，所以无法接着发消息。',
  'Continue it to send its brief again, or start a new task.': '可以用“继续”重发任务说明，或发起新任务。',
  'This seat holds a message of yours.': '这个席位有你的一条待发消息。',
  'This seat is {status}.': '这个席位的状态是“{status}”。',
  'Send or erase that first.': '请先发送或删除它。',
  'Cancel its task first, or wait for it.': '请先取消它的任务，或等它结束。',
  'Task {id} goes on by itself.': '任务 {id} 会自行继续。',
  "This seat's last task, {id}, cannot be continued, because its state is: {status}.":
    '这个席位的上一个任务 {id} 不是被中断的，它的状态是“{status}”。',
  'Send it a message instead.': '请改为给它发消息。',
  '{provider} cannot continue a thread, so it takes no further message.': '{provider} 不能继续会话，所以不再接收消息。',
  'Start a new task with the whole brief.': '请用完整的任务说明发起新任务。',
  'At most {size} KiB and {count} forwarded answers can wait for a seat.':
    '一个席位最多可以有 {size} KiB 和 {count} 份转发的回答待发。',
  'Send it when the task has ended, or put the long part in a file.': '请在任务结束后再发，或把长内容放进文件。',
  'The held message was sent or changed meanwhile.': '待发的消息在此期间已被发出或修改。',
  'Send again, and this goes as a new message.': '再发一次，它会作为新消息发出。',
  'The message is empty.': '消息为空。',
  'Write it first.': '请先写好消息。',
  'This seat holds a message that was not sent.': '这个席位有一条未发出的消息。',
  'Open its message, then send or erase that first.': '请先打开那条消息，发送或删除它。',

  // The rules by which the supervisor itself answers a prompt.
  'tier auto': 'auto 级别',
  'tier full': 'full 级别',
  sandbox: '沙箱',
  'temp folder': '临时目录',
  'read-only command': '只读命令',
  'read-only task': '只读任务',
  'your own command': '你自己的命令',
  'this task: {pattern}': '本任务内：{pattern}',

  'This prompt is a permission request.': '这是一个权限请求。',
  'Give decision "allow" or "deny", and no answers.': ['Allow it or deny it.', '请允许或拒绝它。'],
  'This prompt is a question, and {question} has no answer.': '这是一个提问，而 {question} 还没有回答。',
  'Answer every question, keyed by its exact text, or decline with decision "deny" alone.': [
    'Answer every question, or decline them all.',
    '请回答每个问题，或全部拒答。',
  ],
  "This answer to this prompt cannot be saved in a project's allow list.":
    '项目的允许列表无法对这个请求给出这样的答复。',
  'No pattern would allow this prompt.': '没有哪个模式能允许这个请求。',
  'Answer only this prompt.': '请只答复这一次。',
  'Fix that file, or allow only this one prompt.': '请修复那个文件，或只允许这一次。',
  'Prompt {id} was withdrawn before anybody answered.': [
    'The prompt was withdrawn before anybody answered.',
    '这个请求在有人答复前已撤回。',
  ],
  'Prompt {id} was already answered by the boss: {kind}.': [
    'The boss has {kind} it already.',
    '主管已先答复：{kind}。',
  ],
  'Prompt {id} was already answered by the user: {kind}.': [
    'You have {kind} it already, elsewhere.',
    '你已在别处答复：{kind}。',
  ],
  'Prompt {id} was already answered by the {who}: {kind}.': [
    'The {who} has {kind} it already.',
    '{who} 已先答复：{kind}。',
  ],
  'There is nothing more to answer.': '无需再答复。',
  'Wait for the task.': null,

  '{kind} has no screen of its own to open a thread in.': '{kind} 没有可以打开会话的自有界面。',
  'Send it a message, or log in to {machine} and resume the session with {name} there.':
    '请给它发消息，或登录 {machine} 后用 {name} 恢复会话。',
  'Type into it while it runs.': '可以在它运行时向它输入。',
  '{kind} has not opened a thread for this seat.': '{kind} 还没有为这个席位建立会话。',
  'Try again once a task is under way.': '请在任务开始后重试。',
  'That program has ended.': '那个程序已结束。',
  'Open it again.': '请重新打开。',
  'That is more than {size} MiB, so none of it was typed.': '内容超过 {size} MiB，所以完全没有输入。',
  'Put it in a file, and name the file.': '请把它放进文件，再给出文件名。',
  'No program is running there, so nothing was typed.': '那里现在没有程序在运行，所以没有输入。',
  'Type again when a program asks for input.': '请等它询问时再输入。',
};
