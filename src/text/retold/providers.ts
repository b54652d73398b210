import type { Wording } from './wording.ts';

const takeOut = [
  "Take it out of the provider's defaults in the settings.",
  '请在设置中把它从提供方的默认值里去掉。',
] as const;
const nameModel = ['Choose a model too.', '请同时选择模型。'] as const;

/** seatmux's messages about a CLI. A CLI's own output is never reworded. */
export const providers: Wording = {
  'Install {name}: npm install -g {package}.': '安装 {name}：npm install -g {package}。',
  'Install Pi, which needs Node {version}: npm install -g {package}.':
    '安装 Pi（需要 Node {version}）：npm install -g {package}。',
  "Install the Antigravity CLI, {version} or later, with Google's installer.":
    '请用 Google 的安装程序安装 Antigravity CLI {version} 或更新版本。',
  "Install the Devin CLI with Cognition's installer: see {address}.":
    '请用 Cognition 的安装程序安装 Devin CLI，见 {address}。',
  'Install the ZCode desktop app.': '请安装 ZCode 桌面应用。',
  'Install {provider}.': '请安装 {provider}。',
  'Have the person run {command}.': ['Run {command}.', '请运行 {command}。'],
  'Have the person run {command} in a terminal.': ['Run {command} in a terminal.', '请在终端中运行 {command}。'],
  'Have the person run {command}, or set {variable}.': [
    'Run {command}, or set {variable}.',
    '请运行 {command}，或设置 {variable}。',
  ],
  'Have the person run {command} and sign in, or set {variable}.': [
    'Run {command} and sign in, or set {variable}.',
    '请运行 {command} 并登录，或设置 {variable}。',
  ],
  "Have the person run `pi` and type /login, or set the API key of the model's provider.": [
    "Run `pi` and type /login, or set the API key of the model's provider.",
    '请运行 `pi` 并输入 /login，或设置模型提供方的 API 密钥。',
  ],
  'Have the person sign in to {provider} with its own command.': [
    'Sign in to {provider} with its own command.',
    '请用 {provider} 自己的命令登录。',
  ],
  'Have the person sign in with the DeepSeek Harness app, or set DEEPSEEK_API_KEY.': [
    'Sign in with the DeepSeek Harness app, or set DEEPSEEK_API_KEY.',
    '请用 DeepSeek Harness 应用登录，或设置 DEEPSEEK_API_KEY。',
  ],
  'Have the person add a provider with an API key in the ZCode app.': [
    'Add a provider with an API key in the ZCode app.',
    '请在 ZCode 应用中添加一个带 API 密钥的提供方。',
  ],
  'An account plan works only inside the app.': '账户套餐只能在应用内使用。',
  'On macOS, a supervisor that was first started over ssh has no keychain, so Claude Code only looks logged out: have the person run `seatmux stop`, then start seatmux from a terminal on the Mac itself.':
    [
      'On macOS, a supervisor that was first started over ssh has no keychain, so Claude Code only looks logged out: run `seatmux stop`, then start seatmux from a terminal on the Mac itself.',
      '在 macOS 上，通过 ssh 启动的后台服务访问不了钥匙串，Claude Code 只是看起来未登录：请运行 `seatmux stop`，再从这台 Mac 自己的终端启动 seatmux。',
    ],
  'Codex passes few variables to seatmux: list any that this CLI needs in env_vars under [mcp_servers.seatmux] in ~/.codex/config.toml, then start Codex again.':
    'Codex 只向 seatmux 传递少量环境变量：请把这个 CLI 需要的变量列在 ~/.codex/config.toml 中 [mcp_servers.seatmux] 的 env_vars 里，再重启 Codex。',
  'Have the person check the billing of the account that {provider} uses.': [
    'Check the billing of the account that {provider} uses.',
    '请检查 {provider} 所用账户的账单。',
  ],
  'Continue this thread with its session_id once the limit resets.': [
    'Continue this seat once the limit resets.',
    '额度重置后，可以让这个席位继续。',
  ],
  "If {provider} has no such thread in this folder, check the session's id and folder, or start a new seat.": [
    'If {provider} no longer has this thread, start a new task.',
    '如果 {provider} 已没有这个会话，请发起新任务。',
  ],
  'Check that {provider} works when it is run by hand in the same folder.':
    '请在同一目录手动运行 {provider}，确认它能正常工作。',

  '{provider} cancelled its own turn, although seatmux did not ask it to.': '{provider} 自行中止了这一轮。',
  '{path} exited with code {code} before it ended its turn.': '{path} 在这一轮结束前退出，退出码 {code}。',
  '{path} was killed by {signal} before it ended its turn.': '{path} 在这一轮结束前被 {signal} 终止。',
  'It wrote:': '它的输出：',
  'It wrote: {words}': '它的输出：{words}',
  '{path} could not be started: {cause}': '{path} 无法启动：{cause}',
  'It could not be started in {path}: {words}': '无法在 {path} 中启动：{words}',
  'Retrying after: {cause}': '正在重试，原因：{cause}',
  'No reply from the model ({error}): retry {count} of {most}.': '模型没有回应（{error}）：第 {count}/{most} 次重试。',
  '{list}: retry {count} of {most}.': '{list}：第 {count}/{most} 次重试。',
  'The model could not be reached for {count} minutes: {words}': '已有 {count} 分钟连不上模型：{words}',
  'The CLI asked more than {count} things at once, without waiting for an answer.':
    'CLI 没有等待答复，一次发出了超过 {count} 个请求。',
  'The CLI did not finish its handshake within {seconds} seconds.': 'CLI 未能在 {seconds} 秒内完成握手。',
  'The CLI exited before its handshake, so it may be a version without ACP.':
    'CLI 在握手前就退出了，可能是不支持 ACP 的版本。',
  "The CLI's output could not be read: {words}": '无法读取 CLI 的输出：{words}',
  'The CLI has left {size} MiB of its input unread.': 'CLI 有 {size} MiB 的输入没有读取。',
  'The program does not speak the expected protocol.': '这个程序没有使用预期的协议。',
  'Instead of a handshake it wrote:': '它没有握手，而是输出了：',
  'The thread {id} could not be continued.': '无法继续会话 {id}。',
  'The agent cannot continue a thread in a new process.': '这个智能体不能在新进程中继续会话。',
  'The agent has no history for that thread.': '智能体没有该会话的历史记录。',
  'The agent is version {version}, and seatmux needs {oldest}.': '智能体的版本是 {version}，而 seatmux 需要 {oldest}。',
  'The agent offers no choice of {field}.': '这个智能体不支持选择“{field}”。',
  'The agent has no {field} {value}.': '这个智能体没有{field} {value}。',
  'The agent did not accept the {field} {value}.': '这个智能体没有接受{field} {value}。',
  'It offers: {known}.': '它提供：{known}。',
  'Leave it out.': '请把它去掉。',
  'The agent stopped because its requests were denied.': '智能体因请求被拒绝而停止。',
  'The agent stopped before it had finished: {reason}.': '智能体在完成前停止：{reason}。',
  'The tier was not enforced: {command} ran without a prompt.': '权限级别未能生效：{command} 未经询问就运行了。',
  "The CLI's own settings or its administrator's policy may have overridden the settings from seatmux.":
    'CLI 自己的设置或其管理员的策略可能覆盖了 seatmux 的设置。',
  "A hook in the CLI's settings blocked the brief{reason}": 'CLI 设置中的钩子拦下了任务说明{reason}',
  'A hook stopped the turn before the model was done.': '模型完成之前，一个钩子中止了这一轮。',
  'The brief did not reach the model.': '任务说明没有送达模型。',
  'The turn ended with {reason}.': '这一轮以 {reason} 结束。',
  '{kind} opened another thread instead of {id}.': '{kind} 打开了另一个会话，而不是 {id}。',
  '{provider} opened a new thread instead of continuing {id}.': '{provider} 没有继续 {id}，而是打开了新会话。',
  'Omit session_id to start a new thread.': ['Start a new task instead.', '请改为发起新任务。'],
  '{kind} ran /{command}.': '{kind} 运行了 /{command}。',
  'The command /{command} was not run: {reason}.': '命令 /{command} 没有运行：{reason}。',
  "Put the request in words, or take the seat over and use the command in the CLI's own screen.":
    '请用文字提出要求，或接管席位后在 CLI 自己的界面中使用该命令。',
  'The CLI has no command /{command} here, so the brief was sent as ordinary text.':
    'CLI 在这里没有命令 /{command}，所以任务说明按普通文字发送。',
  '/{command} was sent as ordinary text, because a command cannot carry forwarded messages.':
    '命令不能携带转发的消息，所以 /{command} 按普通文字发送。',
  "The person's hooks did not run, because a hook could write in a read task.": [
    'Your hooks did not run, because a hook could write in a read-only task.',
    '你的钩子没有运行，因为钩子可能在只读任务中写文件。',
  ],
  'Any hook that blocks briefs or file reads was skipped too.': '所以它们也无法拦下任务说明或读取。',
  "This release of Pi runs the hooks of the person's extensions in a read task too, and they may write.": [
    'This release of Pi runs the hooks of your extensions in a read-only task too, and they may write.',
    '这个版本的 Pi 在只读任务中也会运行你的扩展的钩子，它们可能写文件。',
  ],
  "Codex's PermissionRequest hooks are off in this seat, because they could approve a request without a prompt.":
    '这个席位关闭了 Codex 的 PermissionRequest 钩子，因为它们可能不经询问就批准请求。',
  'Codex answered while {count} of its subagents were still working.':
    'Codex 回答时，它还有 {count} 个子智能体在工作。',
  'seatmux stopped them before they had finished.': '它们未完成就被停止了。',
  'The tier `sandbox` needs a hook, and this Codex does not load it.':
    '`sandbox` 级别需要一个钩子，而这个 Codex 没有加载它。',
  'Upgrade Codex, take `hooks = false` out of its settings, or use the tier `auto`.':
    '请升级 Codex，从它的设置中去掉 `hooks = false`，或改用 `auto` 级别。',
  'Grok reached max_turns before it had finished.': [
    'Grok reached its limit of turns before it had finished.',
    'Grok 在完成前达到了轮数上限。',
  ],
  'Pi has credentials for no model.': 'Pi 没有任何模型的凭据。',
  "{kind}'s own screen has no read-only mode, and this seat is read-only.":
    '这个席位是只读的，而 {kind} 自己的界面无法保持只读。',
  'seatmux cannot add its settings to {name}, which is not plain JSON.':
    '{name} 不是纯 JSON，seatmux 无法向其中添加设置。',
  'Gemini CLI cannot load a policy from {path}, as it splits a path at a comma.':
    'Gemini CLI 会在逗号处拆分路径，所以无法从 {path} 加载策略。',
  'Move the policy to a path without a comma.': '请把策略移到不含逗号的路径。',
  'Set SEATMUX_HOME and TMPDIR to paths without a comma.': '请把 SEATMUX_HOME 和 TMPDIR 设为不含逗号的路径。',
  "The CLI's settings in {path} could not be read: {words}.": '无法读取 {path} 中的 CLI 设置：{words}。',
  'Fix or remove that file.': '请修正或删除该文件。',
  'Make it plain JSON, or unset {name}.': '请把它改成纯 JSON，或取消设置 {name}。',

  // The room's forms have no field for these options, so they come from a provider's defaults in the settings.
  '{provider} has no {option} over ACP.': '{provider} 通过 ACP 不支持 {option}。',
  '{provider} takes a provider only together with a model.': '{provider} 的 provider 选项须与模型一起给出。',
  'Over ACP, dsh cannot be stopped from using its saved sign-in.': '通过 ACP 无法阻止 dsh 使用已保存的登录。',
  'Grok keeps read access, restricted_tools and max_turns in its agent profile.': [
    "Grok keeps a task's limits in its agent profile, which the option `agent` would replace.",
    'Grok 把任务的限制保存在 agent 配置中，而选项 `agent` 会替换它。',
  ],
  'ZCode has not implemented its mode "auto", which denies every tool.':
    'ZCode 尚未实现 "auto" 模式，该模式会拒绝所有工具。',
  'Omit it.': takeOut,
  'Omit it, and use {other}.': takeOut,
  'Omit stored_credentials.': takeOut,
  'Omit agent, which would replace that profile.': takeOut,
  'Omit permission_mode: the tier `auto` allows edits inside the folder.': takeOut,
  'Give model too, or omit provider.': nameModel,
  'Add provider_options.model, or omit provider_options.provider.': nameModel,
  'If the model fails, continue the thread with another.': null,
};
