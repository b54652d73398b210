import { join } from 'node:path';
import { backgroundAmong } from '../../process/background.ts';
import { describeExit } from '../../process/exit.ts';
import type { Command, Guard, Machine, SandboxShell, TerminalChild } from '../../process/machine.ts';
import type { Refusal } from '../../protocol/refusal.ts';
import type { SeatEvent, Thread } from '../../providers/provider.ts';
import { briefPlaceholder } from '../../providers/terminal-program.ts';
import { TerminalThread } from '../../providers/wire/terminal/thread.ts';
import type { ProgramScreen } from '../../render/program-screen.ts';
import { maskFor } from '../../text/mask.ts';
import { longestSecret } from '../../text/masked-stream.ts';
import { safeText } from '../../text/safe-text.ts';
import { Background } from './background.ts';
import { filesIn } from './seat-files.ts';
import type { SeatPlan } from './seat-plan.ts';
import { StreamPace } from './stream-pace.ts';

const lastWordsLength = 1500;

/** A program with all its input and output on a PTY, and the emulator that it draws on. */
export interface Program {
  child: Omit<TerminalChild, 'pid'>;
  emulator: ProgramScreen;
}

export type ProcessEvent =
  | SeatEvent
  | { type: 'terminal'; text: string }
  | { type: 'program'; program: Program }
  /** `account` names the executable, how it ended and what it last wrote. */
  | { type: 'exited'; account: string };

/** One process of a seat, which outlives a task when it is kept warm. */
export class SeatProcess {
  /** Sends events to the current task. Unset between tasks. */
  listener?: (event: ProcessEvent) => void;
  /** Decides on the process's sandboxed commands. It belongs to the current task, or to the last task. */
  guard?: Guard;
  /** Set once the CLI has opened its thread. */
  session?: { sessionId: string; model?: string };
  thread!: Thread;
  child!: TerminalChild;
  /** Unset for a terminal program, whose whole process tree ends with its task. */
  background?: Background;
  /** Why the link to its machine broke, if it did. */
  lost?: Refusal;
  /** Settles once the process has exited and the files of its launch are gone. */
  filesRemoved!: Promise<void>;
  private lastWords = '';
  private shell?: SandboxShell;
  private pace?: StreamPace;

  private constructor(
    private readonly fingerprint: string,
    readonly machine: Machine,
    private readonly folderId: Promise<string | undefined>,
  ) {}

  static async start(seatId: string, plan: SeatPlan, listener: (event: ProcessEvent) => void): Promise<SeatProcess> {
    const { machine } = plan;
    const seat = new SeatProcess(fingerprintOf(plan), machine, folderIdOf(plan));
    seat.listener = listener;
    seat.guard = plan.sandbox?.guard;
    if (plan.request.resume !== undefined) await machine.endLeftovers(seatId);
    const filesFolder = plan.needsFiles ? await machine.makeScratch() : machine.tempFolder(plan.env);
    const removeFiles = async (): Promise<void> =>
      void (await Promise.all([plan.needsFiles && machine.removeScratch(filesFolder), seat.shell?.close()]));
    try {
      const bounds = plan.sandbox?.bounds;
      seat.shell =
        bounds &&
        (await machine.sandbox.open(plan.env, bounds.writable, {
          boundsFor: (script) => seat.guard!.boundsFor(script),
          mayConnect: (host, port) => seat.guard!.mayConnect(host, port),
        }));
      const sandbox = bounds && seat.shell && { shell: seat.shell.path, bounds };
      const { command, files: texts } = await plan.commandIn(filesFolder, sandbox);
      const files = filesIn(filesFolder, machine);
      for (const [name, text] of Object.entries(texts)) await files.write(name, text);
      const { provider, request } = plan;
      if (provider.connect) {
        const child = await machine.spawn(command, seatId, (text) => seat.hear({ type: 'terminal', text }));
        seat.child = child;
        seat.pace = new StreamPace((resumed) => child.pauseUntil(resumed));
        seat.background = new Background(async () => backgroundAmong(await child.tree(), machine));
        seat.thread = provider.connect(child, { ...request, filesFolder, sandbox, files }, (event) => seat.hear(event));
      } else {
        seat.child = seat.thread = seat.terminalThread(machine, seatId, command, join(filesFolder, 'brief.md'));
      }
    } catch (error) {
      await removeFiles();
      throw error;
    }
    seat.filesRemoved = seat.child.exited.then(removeFiles);
    const executable = plan.executable;
    void seat.child.exited.then((exit) => {
      seat.lost = exit.lost;
      const said = maskFor(plan.env).tail(safeText(seat.lastWords), lastWordsLength).trim();
      const account =
        exit.lost?.message ??
        `${executable} ${describeExit(exit)} before it ended its turn.${said && ` It wrote:\n${said}`}`;
      seat.hear({ type: 'exited', account });
    });
    return seat;
  }

  /** Also waits until the sandbox has removed its files, which lie outside the seatmux home. */
  async end(): Promise<void> {
    await this.child.end();
    await this.shell?.close();
  }

  /** Also compares folder ids: a process stays in its old folder when a new folder takes the same path. */
  async canServe(plan: SeatPlan): Promise<boolean> {
    if (fingerprintOf(plan) !== this.fingerprint || plan.machine !== this.machine) return false;
    // A seat that has moved to a copy of its thread can be sent back to the original.
    if ((plan.request.resume ?? this.session?.sessionId) !== this.session?.sessionId) return false;
    return (await folderIdOf(plan)) === (await this.folderId) && this.child.isAlive();
  }

  private terminalThread(machine: Machine, seatId: string, command: Command, briefFile: string): TerminalThread {
    const [executable = '', ...args] = command.argv;
    const argv = [executable, ...args.map((word) => word.split(briefPlaceholder).join(briefFile))];
    return new TerminalThread(
      executable,
      async (brief, size, onTerminal) => {
        await machine.writeFile(briefFile, brief);
        return machine.spawnInTerminal(
          { ...command, argv, env: { ...command.env, SEATMUX_BRIEF_FILE: briefFile } },
          seatId,
          size,
          (text) => {
            onTerminal(text);
            this.hear({ type: 'terminal', text });
          },
        );
      },
      (event) => this.hear(event),
      (emulator) => this.hear({ type: 'program', program: { child: this.child, emulator } }),
    );
  }

  private hear(event: ProcessEvent): void {
    if (event.type === 'terminal') this.lastWords = (this.lastWords + event.text).slice(-longestSecret);
    if (event.type === 'tool_started' && this.background) this.background.mayExist = true;
    if (event.type === 'session') this.session = event;
    this.pace?.hear(event.type === 'text' || event.type === 'thinking' ? event.text : undefined, performance.now());
    if (this.listener) this.listener(event);
    else if (event.type === 'prompt')
      this.thread.answer(event.key, { decision: 'deny', reason: 'The task has ended.' });
  }
}

function fingerprintOf({ fingerprint, sandbox }: SeatPlan): string {
  return JSON.stringify([fingerprint, sandbox?.bounds]);
}

function folderIdOf({ machine, request }: SeatPlan): Promise<string | undefined> {
  return machine.folderId(request.cwd).catch(() => undefined);
}
