export const firstScreen = {
  'First screen': '起始页',
  'No seats yet': '还没有席位',
  'Do what is selected': '执行所选的一项',
  'Chat with a boss here': '在这里和主管对话',
  'Your own CLI opens in a pane. Ask it to put the others to work, and watch them beside it.':
    '你自己的 CLI 会在窗格中打开。让它给其他 CLI 分派任务，并在旁边看它们工作。',
  'Give one CLI a brief yourself, with no boss.': '不经主管，自己给一个 CLI 布置任务。',
  'Take the tour': '看看演示',
  'A room with scripted seats. It needs no CLI and costs nothing. Leave it to come back here.':
    '由脚本席位组成的控制室，不需要 CLI，也不花钱。离开演示后回到这里。',
  'Run setup': '运行接入向导',
  'Lets your CLIs hand out work from any terminal. It shows each change, and asks first.':
    '让你的 CLI 在任何终端里都能分派任务。它会列出每项改动，并先征求你的同意。',
  'Press enter to go back to the control room.': '按回车返回控制室。',
  'Looking for agent CLIs…': '正在查找智能体 CLI…',
  'Agent CLIs found: {names}': '找到的智能体 CLI：{names}',
  '{name} (turned off)': '{name}（已停用）',
  'No agent CLI is on your PATH. Install one, and log in:': 'PATH 中没有智能体 CLI。请安装一个并登录：',

  '{count} task is running|{count} tasks are running': '{count} 个任务正在运行',
  '{count} task is queued|{count} tasks are queued': '{count} 个任务在排队',
  '{count} boss runs in its pane|{count} bosses run in their panes': '{count} 个主管在窗格中运行',
  '{count} worktree to land|{count} worktrees to land': '{count} 个工作树待合入',
  'Detached: {work}.': '已离开：{work}。',
  'The supervisor does not answer. When it last did: {work}.': '后台服务没有响应。它最后一次响应时：{work}。',
  'Waiting for you: {things}.': '等你处理：{things}。',
  'Come back with `{command}`.': '用 `{command}` 回到控制室。',
};
