import { openBoss, type Boss, type BossOptions } from '../support/boss.ts';

/** One boss's MCP server. If the server dies, the next call starts it again. */
export class McpServer {
  private opening?: Promise<Boss>;
  /** Set while the server runs. */
  pid?: number;
  /** When the latest process was started. */
  startedAt = 0;

  constructor(private readonly options: BossOptions) {}

  /** Returns the reply or the refusal. Returns undefined if the server died first: the call may still have had effect. */
  async call(tool: string, input: object) {
    const boss = await this.started();
    try {
      return (await boss.raw(tool, input, { timeout: 120_000 })).structuredContent;
    } catch (error) {
      if (/Connection closed|Not connected/.test(error.message)) return undefined;
      throw error;
    }
  }

  started() {
    return (this.opening ??= this.open());
  }

  async close() {
    await (await this.opening)?.close();
  }

  private async open() {
    this.startedAt = Date.now();
    const boss = await openBoss(this.options);
    this.pid = boss.pid;
    boss.client.onclose = () => (this.opening = this.pid = undefined);
    return boss;
  }
}
