/** Named even while unset, so that a key which is exported later needs no second `setup`. */
const always = [
  'TMUX TMUX_PANE TMUX_TMPDIR SSH_AUTH_SOCK',
  'XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS',
  'HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy NODE_EXTRA_CA_CERTS SSL_CERT_FILE',
  'ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CONFIG_DIR',
  'OPENAI_API_KEY CODEX_HOME XAI_API_KEY GROK_HOME GEMINI_API_KEY DEEPSEEK_API_KEY CODEBUDDY_API_KEY DEVIN_API_KEY',
].flatMap((names) => names.split(' '));

const ofAgents =
  /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|XAI|GROK|CODEBUDDY|OPENCODE|PI|DEEPSEEK|DSH|GEMINI|GOOGLE|AGY|DEVIN|ZCODE|AWS|AZURE|DISABLE)_|_API_KEY$/;
/** What a CLI sets for the commands of one chat, of which `setup` may be one. */
const ofOneChat = /_(SESSION|THREAD|ENTRYPOINT|EXECPATH|SANDBOX|PROJECT_DIR|PID|MANAGED|CI)(_|$)/;

/** The names of the variables that seats need. No value is ever written. */
export function passedOn(env: NodeJS.ProcessEnv): string[] {
  const present = Object.keys(env).filter((name) => ofAgents.test(name) && !ofOneChat.test(name));
  return [...new Set([...always, ...present.sort()])];
}
