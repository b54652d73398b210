export const teams = {
  '{part} is missing.': '缺少{part}。',
  'Judge an unclear report': '判断一份不明确的报告',
  "Decide on a department's question": '对部门提出的问题作决定',
  'These outputs are not in the project: {paths}': '项目中没有这些产出：{paths}',
  'Under Preview, name an HTML file or an image that exists, or a link. Text does not count.':
    '请在“预览”中给出确实存在的 HTML 文件或图片，或一个链接。文字不算。',
  'Its answer ended with: {status}': '它的回答结尾写的是：{status}',
  'Did you finish the review? If not, say what stopped you, and give no verdict.':
    '评审做完了吗？没做完请说明原因，不要给结论。',
  'Is it finished? Give `status: done` if all of it is, and `status: blocked` if not.':
    '做完了吗？全部完成写 `status: done`，否则写 `status: blocked`。',
  'Does the work pass? Give `verdict: pass` or `verdict: fail`, and no other words.':
    '是否通过？请写 `verdict: pass` 或 `verdict: fail`，不要加别的词。',
  'Must the person decide anything? Give `decision: none`, or say there what.':
    '有须由用户决定的事吗？没有写 `decision: none`，有就写在那里。',
  'The verdict is fail, and no finding is graded. What fails?': '结论是不通过，却没有列出问题。哪里不通过？',
  'Does this wait for the person? If so, name it under `decision`. If not, reword it.':
    '这件事要等用户决定吗？是就写进 `decision`，不是请改写这句话。',
  'Is this still so? If it is, finish the work or give `status: blocked`. If not, reword it.':
    '现在仍是这样吗？是就把工作做完，或写 `status: blocked`；不是请改写这句话。',
  'Did you test the interface? Work that users see cannot pass on lower layers alone.':
    '界面测过了吗？用户看得见的工作，不能只凭底层验证就通过。',
  'Is this still so? An open P0 to P2 is a fail, and work that you could not check cannot pass. If it is not so, reword it.':
    '现在仍是这样吗？有未解决的 P0 到 P2 即为不通过，没能检查的工作也不能通过。如果不是，请改写这句话。',
  'What is the grade of each, from P0 to P3?': '每一条是 P0 到 P3 中的哪一级？',
  'The person did not accept {report}.': '用户没有接受 {report}。',
  '{department} was asked about: {line}': '曾向 {department} 追问：{line}',
  'Correct your report on {node}': '更正关于 {node} 的报告',
  'its report leaves out: {parts}': '报告没有写：{parts}',
  'Whether to accept the report as a pass.': '是否按通过处理。',
  'Whether to accept the work as done.': '是否按已完成处理。',
  'New task: correct your report on {node}. The questions are at the end of {inbox}.':
    '有新任务：请更正关于 {node} 的报告，问题见 {inbox} 末尾。',
  'New task: {node}. It is in {inbox}. When you are done or blocked, write a report in {reports}, as {templates} shows.':
    '有新任务：{node}，详见 {inbox}。完成或受阻时，请按 {templates} 在 {reports} 中写报告。',
  '`status: done` if nothing is left to do, or else `status: blocked`':
    '全部做完写 `status: done`，否则写 `status: blocked`',
  '`verdict: pass` or `verdict: fail`': '`verdict: pass` 或 `verdict: fail`',
  '`decision: none` or else what the person must decide': '`decision: none`，或在此写明须由用户决定的事',
  'Its front matter has {fields}. seatmux writes your log.': '文件头须有 {fields}。日志由 seatmux 代写。',
  'Your last answer was unclear. Give it again, whole, and settle this:':
    '你上次的回答不明确。请完整地再答一次，并说清这些问题：',
  'Give each finding a line that begins with its grade, from P0 (worst) to P3 (a remark). A P0, P1 or P2 fails the work. End with the line `Verdict: pass` or `Verdict: fail`.':
    '每条发现单独一行，以级别开头，从最严重的 P0 到仅供参考的 P3。有 P0、P1 或 P2 即为不通过。最后一行写 `Verdict: pass` 或 `Verdict: fail`。',
  'Save that as a report in {reports} whose related_task is {node}.':
    '请把它存为 {reports} 中的报告，related_task 为 {node}。',
  'The report of {department} is still unclear, after it was sent back once.':
    '{department} 的报告退回过一次，仍不明确。',
  'If you approve, the node goes on. If not, it goes back for rework, with your reason.':
    '批准后节点继续。不批准则带着你的理由退回返工。',
  'The seat was asked: {question}': '已追问：{question}',
  'You accepted this report, which was in doubt: {report}': '这份有疑问的报告是你接受的：{report}',
  'Since its last work: {words}': '最近一次工作之后：{words}',
  'All required audits have passed. The node advanced automatically, so the lead gave no advice.':
    '所需的审核都已通过，未征求统筹部的意见。',
  'Changes inside a submodule stop the commit. Commit them there first: {paths}':
    '子模块里的改动会阻止提交，请先在子模块里提交：{paths}',
  'waits at a gate': '等待你确认',
  'is held': '已暂停',
  'Only the look. Approving the feature did not approve its look.': '只判断外观。同意做这个功能不等于同意这个外观。',
  'Open the preview before you decide.': '请先打开预览再决定。',
  'If you approve, the interface is built to match this preview. If not, say what to change.':
    '批准后将按此预览实现。不批准请说明要改什么。',
  'Departures from the preview:': '与预览的出入：',
  'Whether it feels right when you use it.': '用起来是否顺手。',
  'Try it, then approve, or reject and say what is wrong.': '请试用后批准，或驳回并说明哪里不对。',
  'Testing starts only after your OK.': '你认可之后才会进入测试。',
  'Whether to accept this trade-off for the fix: {what}': '修复是否可以在这方面作取舍：{what}',
  'If you approve, it is fixed that way. If not, say how.': '批准后就这样修。不批准请说明该怎么修。',
  'The node goes back to its producer, and must then pass your trial and the test again.':
    '退回给产出部门，之后重新经过体验和测试。',
  '{title} has passed: {audits}.': '{title} 已通过：{audits}。',
  'Whether to release it.': '是否放行。',
  'The lead advises release.': '统筹部建议放行。',
  'This is yours to decide: {topic}': '这需要由你决定：{topic}',
  'The node waits for your answer.': '该节点在等你的答复。',
  'Undo your writes to: {paths}': '请撤销你对这些文件的改动：{paths}',
  'There is no new report in {folder} whose related_task is {node}.':
    '{folder} 中没有 related_task 为 {node} 的新报告。',
  'not covered: {what}': '未覆盖：{what}',
  'The blind review has {count} finding.|The blind review has {count} findings.': '盲审有 {count} 条发现。',
  'See its report.': '见其报告。',
  'blind review': '盲审',
  'The audit failed. Its findings are in {report}.': '审核未通过，发现的问题见 {report}。',
  'You are the department {name} of this project. First read {path}.': '你是本项目的{name}。请先阅读 {path}。',
  'New task: a blind review of {node}. Judge the work from the project itself, and read no report or log of the team.':
    '有新任务：对 {node} 作盲审。只根据项目本身判断，不要阅读团队的任何报告或日志。',
  '{department} wrote outside its limits: {paths}': '{department} 写了权限之外的文件：{paths}',
  'Nothing was reverted. The lead or you can accept it, or have it undone.':
    '没有撤销任何改动。统筹部或你可以接受，也可以要求撤销。',
  'The project is not in git, so nothing is committed.': '项目不在 git 中，因此不作提交。',
  'These changes belong to no node, so nothing is committed: {paths}': '这些改动不属于任何节点，因此不作提交：{paths}',
  'These files have changed since the audit: {paths}': '这些文件在把关之后又有改动：{paths}',
  'The node has nothing to commit.': '没有可提交的内容。',
  'Committed as {commit}.': '已提交为 {commit}。',
  'The lead goes on.': '统筹部继续推进。',
  'The team has no {department} department to audit this.': '团队没有 {department} 部门来审核此项。',
  'Say your job, the phase of the project, your open work, what is in your inbox and your questions. Start nothing.':
    '请说明你的职责、项目所处阶段、未完成的工作、收件箱里的内容和你的疑问。不要开始任何工作。',
  '{name} comes on duty': '{name}上岗',
  'Whether to set the team up this way.': '团队是否这样设置。',
  'Nothing is written until you approve.': '你批准之前不会写入任何内容。',
  'The person approved: {topic}.': '用户已批准：{topic}。',
  'The person rejected: {topic}.': '用户已驳回：{topic}。',
};
