export const teamSeats = {
  'Write limits': '写入范围',
  Gates: '关卡',
  "Each department may also write its own folder, the inboxes, the mistakes and the conclusions. ** is the project, except the others' folders.":
    '各部门还可以写自己的目录、各收件箱、错题集和专项结论。** 指整个项目，但不含其他部门的目录。',
  'In manual mode no write is checked: {departments}.': '人工模式下不检查写入：{departments}。',
  'only its own folder': '仅限自己的目录',
  '{may}; not {mayNot}': '{may}；禁写 {mayNot}',
  'Look: you confirm the preview of an interface before it is built.': '外观：界面在实现之前，由你确认预览。',
  'Experience: you try runnable work before it is tested.': '体验：能运行的成果在测试之前，由你先试用。',
  'Audit: every node has to pass {departments}.': '审核：每个节点都要通过 {departments}。',
  'Blind review: for a risky node, and after {number} clean audits in a row.':
    '盲审：节点有风险时，以及连续 {number} 次审核无问题后。',
  'Security: security audits every node before its release.': '安全：每个节点放行前都由 security 审核。',
  'Nobody audits security.': '没有部门审核安全。',
  'Cost: finance audits a node with a cost, and only warns.': '成本：涉及成本的节点由 finance 审核，只预警，不阻止。',
  'Decisions: scope, cost, privacy, publishing, dependencies and changes to the team wait for you.':
    '决定：范围、成本、隐私、对外发布、依赖和团队变动都等你决定。',
  'Release: only you release a node. It is then committed, and never pushed.':
    '放行：只有你能放行节点。放行后提交，从不推送。',

  'New task: {name} has a question, on line {line} of {inbox}. Answer it, and change nothing.':
    '有新任务：{name}有一个问题，见 {inbox} 第 {line} 行。请回答，不要改动任何东西。',
  'The lead adds:': '统筹部补充：',

  'The handoff file of {department} is blank.': '{department} 的交接班文档是空白的。',
  'The handoff file of {department} is older than its last work.': '{department} 的交接班文档比它最近的工作旧。',
  'Paste the line into its old window before the new seat starts.': '请在新席位开始之前，把那句话粘贴到它的旧窗口。',
  'It has no seat of its own to ask.': '它没有自己的席位可以询问。',
  'The old seat cannot be asked.': '无法询问旧席位。',
  'The old seat is being asked for its handoff. The new seat waits until that task ends or is cancelled.':
    '正在请旧席位交接。新席位会等到那个任务结束或被取消。',
  'seatmux did not open that seat, so it may not answer. Then paste the line into its window.':
    '那个席位不是 seatmux 开启的，可能不会回答。那时请把那句话粘贴到它的窗口。',
  '{name} hands over': '{name}交接',
  'Your seat is being replaced, and {path} is not up to date. Answer with your handoff: what is in progress, what is settled, what comes next, and the open questions and traps. Change no file: seatmux adds your answer there.':
    '你的席位即将被替换，而 {path} 不是最新的。请在回答中写出交接内容：进行中的事、已经确定的事、下一步、未决问题和注意事项。不要改动任何文件：seatmux 会把你的回答加到那里。',
  'Your seat is being replaced. Bring {path} up to date for the next one, and start nothing else.':
    '你的席位即将被替换。请为下一个席位更新 {path}，不要开始别的事。',
  'From the seat that was replaced on {date}': '{date} 被替换的席位留下的交接',

  "seatmux did not open the session {session} of {department}, which may be another tool's.":
    '{department} 的会话 {session} 不是 seatmux 开启的，可能属于别的工具。',
  '{department} has been replaced. Dispatch the node again.': '{department} 的席位已替换。请重新派发该节点。',
  'The session {session} of {department} could not be continued.': '{department} 的会话 {session} 无法继续。',
  'If {provider} cannot continue it, `seatmux team replace {department}` gives the department a new seat.':
    '如果 {provider} 无法继续它，可用 `seatmux team replace {department}` 给该部门换一个新席位。',
};
