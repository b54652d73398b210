import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { describeHost } from '../../src/mcp/host.ts';
import { lastingNode } from '../../src/settings/launcher.ts';
import { command } from '../support/command.ts';
import { fixture } from '../support/fixture.ts';
import { office } from '../support/office.ts';

async function newUser(settings = {}) {
  const opened = await office(settings);
  const at = (name) => join(opened.home, name);
  const read = (name) => fs.readFileSync(at(name), 'utf8');
  const write = (name, text) => {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), text);
  };
  /** Everything in the person's home, except seatmux's own files. */
  const everything = () =>
    (fs.readdirSync(opened.home, { recursive: true }) as string[])
      .filter((name) => !/^\.(seatmux|scripted-seat)/.test(name))
      .sort()
      .map((name) => [name, fs.lstatSync(at(name)).mode, fs.statSync(at(name)).isFile() && read(name)]);
  const setup = (...args) => opened.script(['setup', ...args]);
  return { ...opened, at, read, write, everything, setup };
}

const shipped = (name) => fs.readFileSync(new URL(`../../skills/${name}`, import.meta.url), 'utf8');

test('setup is safe to repeat, and --remove gives back every byte, mode and link', async () => {
  const { at, read, write, everything, setup } = await newUser();
  write('.claude.json', '\uFEFF{\r\n\t"z": 1.50,\r\n\t"mcpServers": {},\r\n\t"a": "\\u00e9"\r\n}');
  write('.claude/settings.json', '{"permissions":{"allow":["Bash(ls)"]}}');
  write('.codebuddy/mcp.json', '');
  write('.config/opencode/opencode.jsonc', '{\n  // mine\n  "theme": "x", // dark\n}\n');
  write('dotfiles/codex.toml', `# mine\n${read('.codex/config.toml')}`.replaceAll('\n', '\r\n'));
  fs.chmodSync(at('dotfiles/codex.toml'), 0o640);
  fs.rmSync(at('.codex/config.toml'));
  fs.symlinkSync('../dotfiles/codex.toml', at('.codex/config.toml'));
  const [before, codex] = [everything(), read('dotfiles/codex.toml')];

  const first = await setup('--yes');
  expect(first.stdout).toContain('Set up claude, codex, grok, pi, codebuddy, opencode.');
  expect(first.stdout).toMatch(/zcode: add this .*\n.*"--host","zcode"/);
  expect(read('dotfiles/codex.toml')).toContain(`${codex}\r\n[mcp_servers.seatmux]\r\ncommand = "/`);
  expect(read('dotfiles/codex.toml')).not.toContain('dummy-key');
  expect(read('.codebuddy/mcp.json')).toContain('seatmux');
  const after = everything();
  expect((await setup()).stdout).toContain('codex: nothing to change');
  expect(everything()).toEqual(after);

  expect(await setup('--remove', '--yes')).toMatchObject({ exitCode: 0 });
  expect(everything()).toEqual(before);
});

test('nothing changes without a yes, and what a host saves meanwhile is kept', async () => {
  const { everything, setup, person, read, write } = await newUser();
  const before = everything();
  expect(await setup('--dry-run', '--yes')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('+ mcp') });
  expect(await setup()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--yes') });
  expect((await setup('claude', 'codx', '--yes')).stderr).toContain('Did you mean "codex"?');
  const declining = person(['setup', 'claude']);
  await declining.shows('[y/N]');
  declining.press('\r');
  expect(await declining.exited).toMatchObject({ exitCode: 1 });
  expect(everything()).toEqual(before);

  const agreeing = person(['setup', 'Claude-Code']);
  await agreeing.shows(/~\/.claude.json[^]*\[y\/N\]/);
  write('.claude.json', '{"meanwhile": true}');
  agreeing.press('y\r');
  await agreeing.shows('[Y/n]');
  agreeing.press('n\r');
  expect(await agreeing.exited).toMatchObject({ exitCode: 0 });
  expect(JSON.parse(read('.claude.json'))).toMatchObject({ meanwhile: true, mcpServers: { seatmux: {} } });
});

test('a broken file is named and its host left alone, and the other hosts go on', async () => {
  const { at, write, read, setup } = await newUser();
  write('.claude/settings.json', '{\n  "a": 1,\n}');
  write('.grok/config.toml', 'a = 1\n[b');
  write('.pi/agent/mcp.json', '{"mcpServers": []}');
  write('.codebuddy/.mcp.json', Buffer.from('\uFEFF{}', 'utf16le'));
  const { exitCode, stdout, stderr } = await setup('--yes');
  expect(exitCode).toBe(1);
  expect(stderr).toContain(`${at('.claude/settings.json')}: line 2, column 9: JSON has no trailing commas.`);
  expect(stderr).toContain(`${at('.grok/config.toml')}: line 2`);
  expect(stderr).toContain('mcp.json: mcpServers is not a table');
  expect(stderr).toContain('.mcp.json: it is not saved as UTF-8');
  expect(stdout).toContain('Set up codex, opencode.');
  expect(read('.grok/config.toml')).toBe('a = 1\n[b');
  expect(['.claude.json', '.claude/skills'].map(at).filter(fs.existsSync)).toEqual([]);
});

test("an entry made by hand is mended, and keeps the person's own choices", async () => {
  const { write, read, setup } = await newUser();
  const own = 'default_tools_approval_mode = "prompt"\ntool_timeout_sec = 9999\n';
  const entry = `[mcp_servers.seatmux]\ncommand = "seatmux" # mine\n${own}env_vars = ["MINE"]\n`;
  write('.codex/config.toml', `${entry}\n[mcp_servers.seatmux.env]\nA = "b"\n`);
  expect((await setup('codex', '--yes')).stdout).toContain('~ mcp_servers.seatmux.command');
  expect(read('.codex/config.toml')).toContain(`command = "${command[0]}" # mine\n${own}env_vars = ["MINE", "TMUX",`);
  expect(read('.codex/config.toml')).toContain('A = "b"\nSEATMUX_HOME = ');
});

test('a host where the person turned seatmux off stays so, and doctor says it', async () => {
  const { write, read, setup, script, env, root } = await newUser();
  const denying = '{"permissions": {"deny": ["mcp__seatmux__*"]}}';
  write('.claude/settings.json', denying);
  expect((await setup('claude', '--yes')).stdout).toContain('permissions.deny turns seatmux off');
  expect(JSON.parse(read('.claude/settings.json'))).toMatchObject(JSON.parse(denying));
  fs.mkdirSync(join(root, 'only'));
  fs.symlinkSync(fixture('clis/node_modules/.bin/claude'), join(root, 'only/claude'));
  fs.symlinkSync(process.execPath, join(root, 'only/node'));
  const onlyClaude = { ...env, PATH: join(root, 'only') };
  expect(await script(['doctor'], { env: onlyClaude })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/claude +off/),
  });
});

test('commands that only read make no home', async () => {
  const { env, root, script } = await newUser();
  const home = join(root, 'unmade');
  for (const args of [['setup', '--dry-run'], ['config', 'get', 'language'], ['status']]) {
    expect(await script(args, { env: { ...env, SEATMUX_HOME: home } })).toMatchObject({ stderr: '' });
    expect(fs.existsSync(home), args[0]).toBe(false);
  }
});

test("each host's own variable moves its files", async () => {
  const { env, root, script, everything } = await newUser();
  const names = 'CLAUDE_CONFIG_DIR CODEX_HOME GROK_HOME CODEBUDDY_CONFIG_DIR OPENCODE_CONFIG_DIR PI_CODING_AGENT_DIR';
  const moved = Object.fromEntries(names.split(' ').map((name) => [name, join(root, name)]));
  const before = everything();
  await script(['setup', '--yes'], { env: { ...env, ...moved } });
  expect(everything()).toEqual(before);
  for (const folder of Object.values(moved)) expect(fs.readdirSync(join(folder, 'skills'))).toContain('seatmux-review');
});

test("skills follow the language and the release, but one that is edited or not seatmux's stays", async () => {
  const { at, read, write, setup, configure } = await newUser();
  const skill = (name) => `.claude/skills/seatmux-${name}/SKILL.md`;
  write(skill('meeting'), 'My own');
  await setup('claude', '--yes');
  expect(read(skill('manager'))).toBe(shipped('seatmux-manager/SKILL.md'));
  write(skill('review'), 'Edited');
  write(skill('retired'), 'Old');
  write('.claude/skills/seatmux-retired/.seatmux', createHash('sha256').update('Old').digest('hex'));

  configure({ language: 'zh' });
  for (const args of [[], ['--remove']]) {
    const { stdout } = await setup('claude', '--yes', ...args);
    expect(stdout).toContain(`Kept ${at(skill('review'))}: it has been edited.`);
    expect(stdout).toContain(`Kept ${at(skill('meeting'))}: setup did not write it.`);
    expect([read(skill('review')), read(skill('meeting'))]).toEqual(['Edited', 'My own']);
    if (args.length === 0) expect(read(skill('manager'))).toBe(shipped('seatmux-manager/SKILL.zh.md'));
  }
  const left = fs.readdirSync(at('.claude/skills'), { recursive: true }) as string[];
  expect(left.filter((name) => name.endsWith('.md')).map(dirname)).toEqual(['seatmux-meeting', 'seatmux-review']);
});

test("a seat's descendant may not run it, with or without its marker", async () => {
  const { boss, everything } = await newUser({ providers: { scripted: { tier: 'full' } } });
  const before = everything();
  for (const prefix of ['SEATMUX_HOME=$TMPDIR/other', 'env -u SEATMUX_SEAT']) {
    const { output } = await boss.run(`[[run ${prefix} ${command.join(' ')} setup --yes 2>&1]] [[result]]`);
    expect(output).toContain('nested_dispatch');
  }
  expect(everything()).toEqual(before);
});

test("Homebrew's Node is named by the link that outlasts an upgrade", async () => {
  const { at, write } = await newUser();
  write('brew/Cellar/node@22/22.1.0/bin/node', '');
  const node = fs.realpathSync(at('brew/Cellar/node@22/22.1.0/bin/node'));
  expect(lastingNode(node)).toBe(node);
  fs.mkdirSync(at('brew/opt'));
  fs.symlinkSync('../Cellar/node@22/22.1.0', at('brew/opt/node@22'));
  expect(lastingNode(node)).toBe(join(fs.realpathSync(at('brew/opt')), 'node@22/bin/node'));
});

test("Codex's reply limit is lifted only for an entry that raised it, in a release that reads the setting", () => {
  const limit = (largeReplies, version) =>
    describeHost({ largeReplies }, { name: 'codex-mcp-client', version }).replyBytes;
  expect([limit(true, '0.177.3'), limit(false, '0.177.3'), limit(true, '0.120.0')]).toEqual([40_000, 10_000, 10_000]);
});
