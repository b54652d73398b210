import { openBoss, type Boss, type BossOptions } from '../support/boss.ts';

/** One chat's MCP server, started again when it dies, as a host does. */
export class Front {
  private opening?: Promise<Boss>;
  /** Set while it runs. */
  pid?: number;

  constructor(private readonly options: BossOptions) {}

  /** The reply or the refusal. Undefined when the front died first, which leaves open whether the call was carried out. */
  async call(tool: string, input: object) {
    const boss = await (this.opening ??= this.open());
    try {
      return (await boss.raw(tool, input, { timeout: 120_000 })).structuredContent;
    } catch (error) {
      if (/Connection closed|Not connected/.test(error.message)) return undefined;
      throw error;
    }
  }

  async close() {
    await (await this.opening)?.close();
  }

  private async open() {
    const boss = await openBoss(this.options);
    this.pid = boss.pid;
    boss.client.onclose = () => (this.opening = this.pid = undefined);
    return boss;
  }
}
