export const teams = {
  '{part} is missing.': '缺少{part}。',
  'give {least} to {most}.': '应有 {least} 到 {most} 条。',
  'these are not in the project: {paths}': '项目中没有这些路径：{paths}',
  'it is not in your log.': '在你的日志里找不到。',
  'name an HTML file or an image that exists, or a link. Text does not count.':
    '请给出确实存在的 HTML 文件或图片，或一个链接。文字不算。',
  'say pass or fail.': '请写通过或不通过。',
  'give one of your own for each failure path.': '每条失败路径都要有你自己设计的一项。',
  'grade each P0 to P3.': '每条都要标 P0 到 P3。',
  'name some of engine, service, worker, interface and packaged.': '请从引擎、服务、后台任务、界面、打包中选写。',
  'work that users see cannot pass on lower layers alone.': '用户看得见的工作，不能只凭底层验证就通过。',
  'it cannot pass without reaching the exit.': '没有到达验收出口就不能通过。',
  'Judge an unclear report': '判断一份不明确的报告',
  "Decide on a department's question": '对部门提出的问题作决定',
  'waits at a gate': '等待你确认',
  'is held': '已暂停',
  'The look alone. Agreeing to the feature is not agreeing to this.': '只判断外观。同意做这个功能不等于同意这个外观。',
  'Open the preview before you decide.': '请先打开预览再决定。',
  'If you approve, it is built to this preview. If not, say what to change.':
    '批准后将按此预览实现。不批准请说明要改什么。',
  'Departures from the preview:': '与预览的出入：',
  'Whether it feels right when you use it.': '用起来是否顺手。',
  'Try it, then approve, or reject and say what is wrong.': '请试用后批准，或驳回并说明哪里不对。',
  'It is tested only after your OK.': '你认可之后才会进入测试。',
  'Whether the fix may trade this away: {what}': '修复是否可以在这方面作取舍：{what}',
  'If you approve, it is fixed that way. If not, say how.': '批准后就这样修。不批准请说明该怎么修。',
  'It goes back to its producer, and then passes experience and test again.':
    '退回给产出部门，之后重新经过体验和测试。',
  '{title} has passed: {audits}.': '{title} 已通过：{audits}。',
  'Whether to release it.': '是否放行。',
  'The lead advises release.': '统筹部建议放行。',
  'If you approve, its {count} file is committed. Nothing is pushed.|If you approve, its {count} files are committed. Nothing is pushed.':
    '批准后将提交它的 {count} 个文件，不会推送。',
  'This is yours to decide: {topic}.': '这需要由你决定：{topic}。',
  'The node waits for your answer.': '该节点在等你的答复。',
  'Undo your writes to: {paths}': '请撤销你对这些文件的改动：{paths}',
  'There is no new report in {folder} whose related_task is {node}.':
    '{folder} 中没有 related_task 为 {node} 的新报告。',
  'Complete your report on {node}': '补全关于 {node} 的报告',
  'not covered: {what}': '未覆盖：{what}',
  'The blind review has {count} finding.|The blind review has {count} findings.': '盲审有 {count} 条发现。',
  'See its report.': '见其报告。',
  'blind review': '盲审',
  'The audit failed. Its findings are in {report}.': '审核未通过，发现的问题见 {report}。',
  'You are the department {name} of this project. First read {path}.': '你是本项目的{name}。请先阅读 {path}。',
  'New task: your report on {node} is incomplete. {inbox} says what is missing.':
    '有新任务：你关于 {node} 的报告不完整，缺什么见 {inbox}。',
  'New task: {node}. It is in {inbox}. When you are done or blocked, write your log and a report in {reports}, as {templates} shows.':
    '有新任务：{node}，详见 {inbox}。完成或受阻时，请写日志，并按 {templates} 在 {reports} 中写报告。',
  'New task: a blind review of {node}. Judge the work from the project itself, and read no report or log of the team.':
    '有新任务：对 {node} 作盲审。只根据项目本身判断，不要阅读团队的任何报告或日志。',
  'Give each finding a line that begins with its grade, from P0 (worst) to P3 (a remark). Use those marks nowhere else.':
    '每条发现单独一行，以级别开头，从最严重的 P0 到仅供参考的 P3。其他地方不要使用这些标记。',
  'Save them under Findings, in a report in {reports} whose related_task is {node}.':
    '请在 {reports} 中新建 related_task 为 {node} 的报告，写在 Findings 一节。',
  '{department} wrote outside its limits: {paths}': '{department} 写了权限之外的文件：{paths}',
  'Nothing was reverted. The lead or you can accept it, or have it undone.':
    '没有撤销任何改动。统筹部或你可以接受，也可以要求撤销。',
  'The project is not in git, so nothing is committed.': '项目不在 git 中，因此不作提交。',
  'These changes belong to no node, so nothing is committed: {paths}': '这些改动不属于任何节点，因此不作提交：{paths}',
  'These have changed since the audit: {paths}': '这些文件在把关之后又有改动：{paths}',
  'Nothing is committed. `seatmux team approve {node}` commits them as they are.':
    '未提交。`seatmux team approve {node}` 会按现状提交。',
  'Another node has also changed: {paths}': '另一个节点也改过：{paths}',
  'Once that is fixed, `seatmux team approve {node}` commits it.':
    '处理好之后，运行 `seatmux team approve {node}` 即可提交。',
  'It has nothing to commit.': '没有可提交的内容。',
  'Committed as {commit}.': '已提交为 {commit}。',
  'The lead goes on.': '统筹部继续推进。',
  'The team has no {department} department to audit this.': '团队没有 {department} 部门来审核此项。',
  'Say your job, the phase of the project, your open work, what is in your inbox and your questions. Start nothing.':
    '请说明你的职责、项目所处阶段、未完成的工作、收件箱里的内容和你的疑问。不要开始任何工作。',
  '{name} comes on duty': '{name}上岗',
  'Whether the team is to be like this.': '团队是否这样设置。',
  'Nothing is written until you approve.': '你批准之前不会写入任何内容。',
  'The person approved: {topic}.': '用户已批准：{topic}。',
  'The person rejected: {topic}.': '用户已驳回：{topic}。',
};
