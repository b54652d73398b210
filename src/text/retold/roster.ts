import type { Wording } from './wording.ts';

/** Messages about providers, posts, machines and tiers. */
export const roster: Wording = {
  'There is no machine named {name}.': '没有名为 {name} 的机器。',
  'There is no provider named {name}.': '没有名为 {name} 的提供方。',
  'There is no post named {name}.': '没有名为 {name} 的岗位。',
  'Did you mean {name}?': '你是指 {name} 吗？',
  'Use one of: {known}.': '可用的有：{known}。',
  'The settings can add others.': '可以在设置中添加其他的。',
  'list_members shows the posts.': ['The Roster view lists the posts.', '“名册”视图列出了所有岗位。'],
  'The role {role} is read-only, and the post {post} writes.': '角色 {role} 是只读的，而岗位 {post} 会写文件。',
  'The post {post} always has {kind} access.': '岗位 {post} 的权限固定为{kind}。',
  'The post {post} is turned off in the settings.': '岗位 {post} 已在设置中停用。',
  'The post {post} is bound to no provider in the settings.': '岗位 {post} 在设置中没有绑定提供方。',
  '{provider} cannot be given {field}.': ['{provider} takes no choice of {field}.', '{provider} 不支持设置“{field}”。'],
  'Omit provider_options.{field}, or use another provider.': [
    'Leave {field} blank, or choose another provider.',
    '请把“{field}”留空，或换一个提供方。',
  ],
  'Use the arguments in replacement instead, and say so.': null,
  'If you have no subagents, use the arguments in replacement, and say so.': null,
  '{kind} is cooling down until it is cleared, after {why}: {words}': [
    '{kind} is cooling down until you clear that, as {why}: {words}',
    '{kind} 因{why}而冷却，直到你手动清除：{words}',
  ],
  '{kind} is cooling down until {time}, after {why}: {words}': [
    '{kind} is cooling down until {time}, as {why}: {words}',
    '{kind} 因{why}而冷却至 {time}：{words}',
  ],
  '{kind} is cooling down on {machine} until it is cleared, after {why}: {words}': [
    '{kind} is cooling down on {machine} until you clear that, as {why}: {words}',
    '{kind} 在 {machine} 上因{why}而冷却，直到你手动清除：{words}',
  ],
  '{kind} is cooling down on {machine} until {time}, after {why}: {words}': [
    '{kind} is cooling down on {machine} until {time}, as {why}: {words}',
    '{kind} 在 {machine} 上因{why}而冷却至 {time}：{words}',
  ],
  'Once the person says that it is fixed, call clear_provider_cooldown (`seatmux cooldown --clear`).': [
    'Once that is fixed, clear the cooldown in the Roster view.',
    '问题解决后，请在“名册”视图中清除冷却。',
  ],
  '{provider} cannot start: {command} is not an executable on your PATH.':
    '{provider} 无法启动：你的 PATH 中没有可执行的 {command}。',
  '{provider} cannot start: {command} is not an executable on the PATH of {machine}.':
    '{provider} 无法启动：{machine} 的 PATH 中没有可执行的 {command}。',
  'If it is installed, give its full path as {key} in the settings.': '如果已经安装，请在设置的 {key} 中填写完整路径。',
  '{provider} cannot list its models, as claude and codex can.': '{provider} 不能像 claude 和 codex 那样列出它的模型。',
  'Look them up in its own manual.': '请查阅它自己的手册。',
  '{provider} lists no models.': '{provider} 没有列出任何模型。',
  'Check that it is signed in.': '请确认它已登录。',
  'It may have no choice of model.': '它也可能不支持选择模型。',
  'A seat cannot have a CLI started to list its models.': '席位不能为了列出模型而启动 CLI。',
  'Go on without the list.': '请在没有这个列表的情况下继续。',
  'The CLI did not answer within {seconds} seconds.': 'CLI 未能在 {seconds} 秒内回答。',
  'Run {provider} by hand to see why, and update it if it is old.':
    '请手动运行 {provider} 查看原因；如果版本较旧，请更新。',
  '{provider} is turned off in the settings.': '{provider} 已在设置中停用。',
  'The person can set providers.{provider}.enabled to true.': [
    'Turn it on in the Roster view.',
    '请在“名册”视图中启用它。',
  ],
  'The person can set posts.{post}.enabled.': ['Turn it on in the Roster view.', '请在“名册”视图中启用它。'],
  'The person can bind it with {command}.': [
    'Give it a provider in the Roster view.',
    '请在“名册”视图中为它指定提供方。',
  ],
  'The person can set providers.{provider}.tier to one of those.': [
    'Give it one of those in the Roster view.',
    '请在“名册”视图中为它选其中之一。',
  ],
  'To name a CLI, use provider.': null,
  'Omit seat to review, or give another role to write.': null,
  'Omit access, or use another post.': null,
  'If the post comes from the last task of this thread, give a new role to drop the post.': null,
  'Remove the permission options, or remove access "read".': [
    "Let it write, or take those options out of the provider's defaults.",
    '请允许它写文件，或从提供方的默认值中去掉这些选项。',
  ],
  '{provider} is the CLI that you run in.': ["{provider} is its boss's own CLI.", '{provider} 是它的主管自己的 CLI。'],
  'The post {post} is native: it is bound to {provider}, the CLI that you run in.': [
    "The post {post} is bound to {provider}, its boss's own CLI.",
    '岗位 {post} 绑定的 {provider} 是它的主管自己的 CLI。',
  ],
  'Give it to your own subagent.': null,
  'The person can set allow_host_cli to true.': [
    'Allow "The boss\'s own CLI" in the Roster view.',
    '请在“名册”视图中允许“主管自己的 CLI”。',
  ],
  'These permission options let a seat write, and the task is read-only.':
    '这些权限选项允许席位写文件，而任务是只读的。',
  'The settings do not allow {provider} to use the model {model}.': '设置不允许 {provider} 使用模型 {model}。',
  '{provider} does not support the tier {tier}.': '{provider} 不支持权限级别 {tier}。',
  'It supports: {tiers}.': '它支持：{tiers}。',
  '{kind} has no effort {effort}.': '{kind} 没有推理强度 {effort}。',
  "read_only is only requested: the model cannot write, but {name} runs the person's hooks and plugins in a read task too.":
    [
      'The model cannot write, but {name} runs your hooks and plugins in a read-only task too.',
      '模型不能写文件，但 {name} 在只读任务中也会运行你的钩子和插件。',
    ],
  "read_only is only requested: the model cannot write, but {name} runs the person's hooks and plugins in a read task too, such as {path}.":
    [
      'The model cannot write, but {name} runs your hooks and plugins in a read-only task too, such as {path}.',
      '模型不能写文件，但 {name} 在只读任务中也会运行你的钩子和插件，例如 {path}。',
    ],
  "read_only is only requested: the model cannot write, but {name} runs the person's hooks and plugins in a read task too, and seatmux could not look for them.":
    [
      'The model cannot write, but {name} runs your hooks and plugins in a read-only task too, and seatmux could not look for them.',
      '模型不能写文件，但 {name} 在只读任务中也会运行你的钩子和插件，而 seatmux 无法查找它们。',
    ],

  'The link to {machine} is closed, and opening it asks: {question}':
    '到 {machine} 的连接未打开，打开时它会询问：{question}',
  'Start a task there and answer in its pane, or give the key to ssh-agent.':
    '请在那台机器上发起一个任务并在其窗格中回答，或把密钥交给 ssh-agent。',
  'Connecting to {machine}.': '正在连接 {machine}。',
  'The link to {machine} needs the person to open it.': [
    'The link to {machine} needs you to open it.',
    '到 {machine} 的连接需要你来打开。',
  ],
  "Answer any question from the link in the task's pane: run `seatmux`, then press `i`.": [
    "To answer what it asks, type into the task's terminal with `i`.",
    '要回答它的询问，请按 `i` 向任务的终端输入。',
  ],
  'The machine {machine} cannot be reached: {cause}': '无法连接机器 {machine}：{cause}',
  'Check that it is up, and that {key} works by hand.': '请确认它在运行，并且手动执行 {key} 可以连上。',
  '`seatmux doctor` tries it.': '`seatmux doctor` 会试连一次。',
  'The link to {machine} broke: {cause}': '到 {machine} 的连接已断开：{cause}',
  'Try again once the machine can be reached.': '请在能连上那台机器后重试。',
  'It gave no answer for {seconds} s.': '它 {seconds} 秒没有响应。',
  'No link to it is open.': '没有打开的连接。',
  'seatmux closed it.': 'seatmux 关闭了它。',
  'This needs a terminal, and the link to {machine} does not provide one.':
    '这需要终端，而到 {machine} 的连接不提供终端。',
  'Run it on this machine, or use another provider.': '请在本机运行，或换一个提供方。',

  'The sandbox runs only on this machine, and the task is for {machine}.':
    '沙箱只能在本机运行，而这个任务要在 {machine} 上运行。',
  'The person can set {key} to `auto`, which asks before commands.': [
    'Set {key} to `auto` in the settings, which asks before commands.',
    '请在设置中把 {key} 设为 `auto`，它会在运行命令前询问。',
  ],
  'The sandbox cannot run here: {words}': '沙箱无法在这里运行：{words}',
  'The sandbox cannot run, as the PATH lacks {names}.': '沙箱无法运行，因为 PATH 中缺少 {names}。',
  'Have the person install that, for example with {command}.': [
    'Install that, for example with {command}.',
    '请安装，例如运行 {command}。',
  ],
  'Or the person can choose the tier `auto`, which asks before commands.': [
    'Or choose the tier `auto` in the Roster view, which asks before commands.',
    '也可以在“名册”视图中改用 `auto` 级别，它会在运行命令前询问。',
  ],
  'It needs user namespaces: on Ubuntu, allow bwrap in AppArmor or run {command}; a container has to allow them too.':
    '它需要用户命名空间：在 Ubuntu 上，请在 AppArmor 中放行 bwrap，或运行 {command}；容器也须允许。',
  'A sandbox cannot start inside another: run `seatmux stop`, then start seatmux from a terminal.':
    '沙箱不能嵌套：请运行 `seatmux stop`，再从终端启动 seatmux。',
  'The sandbox cannot guard {path}, because the path contains a wildcard character (*, ?, [ or ]).':
    '沙箱无法保护 {path}，因为路径中含有通配符（*、?、[ 或 ]）。',
  'Rename that folder, or use the tier `auto` there.': '请重命名该目录，或在那里使用 `auto` 级别。',
};
