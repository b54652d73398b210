export const teamFiles = {
  '{path}, line {line}: {text}': '{path} 第 {line} 行：{text}',
  'More warnings about these files: {count}.': '这些文件还有 {count} 条警告。',
  'This row does not count as the {id} audit. That needs the role id {id} in the audit layer.':
    '这一行不算 {id} 审核。要算，角色 ID 须为 {id}，且在审核层。',
  'The status "{status}" counts as active. Write active or retired.':
    '状态“{status}”按启用处理。请写“启用”或“已停用”。',
  '{folder} has no row here, so it is not in the team. Add its row, as retired if it has ended.':
    '表里没有 {folder} 的行，所以它不在团队中。请补上这一行；已撤销的，状态写“已停用”。',
  'This mode is ignored. Set session_mode in the README.': '这里的模式不生效。请在 README 里设置 session_mode。',
  'The ban on {path} holds only if {role} lists it under "May not write".':
    '对 {path} 的禁写只有列在 {role} 的“禁写路径”下才生效。',
  'The ban "{word}" names nothing in the project. End a folder with "/".':
    '禁写项“{word}”在项目里不存在。文件夹请以“/”结尾。',
  'It has no "May write" list, so the defaults for {id} apply.': '没有“可写路径”列表，所以采用 {id} 的默认范围。',
  'This line is not checked. To make it a limit, list a glob under "May write" or "May not write".':
    '这一行不会被检查。要让它生效，请在“可写路径”或“禁写路径”下列出 glob。',
  'The tag [{tag}] counts as a task. Write [task], [urgent], [report] or [done].':
    '标签 [{tag}] 按待办处理。请写 [待办]、[紧急]、[回报] 或 [已办]。',
  'This heading has no tag, so it is not an entry. Begin it with [task].':
    '这个标题没有标签，不算条目。请在开头加上 [待办]。',
  'This is not an entry, because there is text before its "##".': '“##”前面还有别的字符，所以这一行不算条目。',
  'This comment or code block is never closed, and hides entries.': '这段注释或代码块没有结束，遮住了后面的条目。',

  "This folder's forms do not produce the report files that seatmux reads. Run `seatmux team adopt`.":
    '按本文件夹的模板写不出 seatmux 要读的报告文件。请运行 `seatmux team adopt`。',
  'Some rules or onboarding pages are missing, or contradict those forms. Run `seatmux team adopt`.':
    '有些规则或上岗引导缺失，或与 seatmux 的报告格式矛盾。请运行 `seatmux team adopt`。',
  "Write limits in prose are not checked: each role's defaults apply. Run `seatmux team adopt`.":
    '用文字描述的写入范围不会被检查，目前采用各角色的默认范围。请运行 `seatmux team adopt`。',
  'No session mode is set, so the team is manual and no write is checked. Run `seatmux team adopt`.':
    '没有设置会话模式，团队按人工模式运行，不检查任何写入。请运行 `seatmux team adopt`。',

  "Forms. A report goes to a file with front matter in the department's reports folder:":
    '模板。报告改为带文件头的文件，存入本部门的报告文件夹：',
  'Rules and onboarding. What contradicts the forms is taken out:': '规则和上岗引导。去掉与模板矛盾的内容：',
  'Write limits. Globs are added below the prose:': '写入范围。在文字描述之后加上 glob：',
  'Settings:': '设置：',
  '{path} (a new file)': '{path}（新文件）',
  'May write: {globs}': '可写：{globs}',
  'May not write: {globs}': '禁写：{globs}',
  "From the role's defaults: {globs}": '取自角色的默认范围：{globs}',
  'No glob can say this, so it is not checked: {text}': '无法写成 glob，不会被检查：{text}',
  'The session mode is {mode}.': '会话模式为 {mode}。',
  'The folder states no session mode. Pass --session-mode.': '文件夹里没有写会话模式。请加上 --session-mode。',
  'These stay manual by their own rows, so their writes are not checked: {departments}.':
    '这些部门在部门表里是人工模式，写入不会被检查：{departments}。',
  'The earlier text of each file is kept under {folder}.': '每个文件的原文都保留在 {folder} 下。',
  'Nothing needs to change.': '没有需要修改的内容。',
  'Make these changes? (y/n)': '进行这些修改吗？(y/n)',
  'Reports go here, one in each file. The forms are in {path}.': '报告放在这里，一份一个文件。格式见 {path}。',
};
