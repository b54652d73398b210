// Asks the person through their host's own dialog (MCP elicitation), when no control room is open.
import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import type { Client } from '../client/client.ts';
import { sendAnswer } from '../client/room-link.ts';
import { newId } from '../protocol/ids.ts';
import type { Answer, Ask, OpenPrompt } from '../protocol/prompt.ts';
import type { Board, Gate } from '../protocol/team.ts';
import { gateText } from '../text/gate-text.ts';
import { promptText } from '../text/prompt-text.ts';
import { revealed } from '../text/safe-text.ts';
import { typedAnswers } from '../text/typed-answers.ts';

/** A host may truncate a longer message, and nobody should approve what they have not seen. */
const longestMessage = 4000;

export type Elicit = (form: ElicitRequestFormParams, signal: AbortSignal) => Promise<ElicitResult>;

export class Elicitation {
  private readonly asked = new Set<string>();

  /** `connect` returns a client with the person's authority. It must send only answers that the person entered. */
  constructor(
    private readonly elicit: Elicit,
    private readonly connect: () => Client,
  ) {}

  /** Shows each prompt or gate once. Returns whether any of them has closed. */
  async ask(ids: string[], signal: AbortSignal): Promise<boolean> {
    const fresh = ids.filter((id) => !this.asked.has(id));
    if (fresh.length === 0) return false;
    const person = this.connect();
    try {
      if ((await person.request('rooms', {})).open > 0) return false;
      let shown: { id: string; elsewhere: AbortController } | undefined;
      const withdrawIfClosed = (open: Map<string, Request>): void =>
        void (shown && !open.has(shown.id) && shown.elsewhere.abort());
      const recheck = (): void => void openRequests(person).then(withdrawIfClosed, () => {});
      person.on('room', ({ closed }) => closed.length > 0 && recheck()).on('team', recheck);
      await Promise.all([person.request('watch', {}), person.request('teams', { watch: true })]);
      for (const id of fresh) {
        const request = (await openRequests(person)).get(id);
        if (!request || signal.aborted || this.asked.has(id)) continue;
        this.asked.add(id);
        shown = { id, elsewhere: new AbortController() };
        await this.put(request, AbortSignal.any([signal, shown.elsewhere.signal])).catch(() => {});
      }
      const open = await openRequests(person);
      const closed = fresh.filter((id) => !open.has(id));
      for (const id of closed) this.asked.add(id);
      return closed.length > 0;
    } catch {
      // The reply still tells the boss where the person can answer.
      return false;
    } finally {
      person.close();
    }
  }

  /** An unattended host declines or cancels automatically, so only a submitted form counts as an answer. */
  private async put({ form, send }: Request, signal: AbortSignal): Promise<void> {
    if (form.message.length > longestMessage) return;
    const { action, content = {} } = await this.elicit(form, signal);
    if (action === 'accept') await send((name) => String(content[name] ?? '').trim());
  }
}

/** A prompt or gate that waits for the person. */
interface Request {
  form: ElicitRequestFormParams;
  send: (entered: (field: string) => string) => Promise<unknown>;
}

async function openRequests(person: Client): Promise<Map<string, Request>> {
  const [prompts, boards] = await Promise.all([person.request('prompts', {}), person.request('teams', {})]);
  const ofPrompt = (prompt: OpenPrompt): Request => ({
    form: { message: promptText(prompt), requestedSchema: formFor(prompt.ask) },
    async send(entered) {
      const answer = answerIn(entered, prompt.ask);
      if (answer) await sendAnswer(person, prompt.prompt_id, answer);
    },
  });
  const ofGate = (gate: Gate, { language }: Board): Request => ({
    form: {
      message: gateText(gate, language),
      requestedSchema: decisionForm(['reject', 'approve'], 'What should change'),
    },
    async send(entered) {
      const [decision, reason] = [entered('decision'), entered('reason')];
      if (decision === 'approve' || decision === 'reject')
        await person.request('pass_gate', { request_id: newId(), id: gate.gate_id, decision, reason });
    },
  });
  return new Map([
    ...prompts.map((prompt) => [prompt.prompt_id, ofPrompt(prompt)] as const),
    ...boards.flatMap((board) => board.gates.map((gate) => [gate.gate_id, ofGate(gate, board)] as const)),
  ]);
}

/** The first choice must be the refusal, because a host may preselect it. */
function decisionForm(choices: string[], reasonTitle: string): ElicitRequestFormParams['requestedSchema'] {
  const decision = { type: 'string' as const, title: 'Your decision', enum: choices };
  return {
    type: 'object',
    properties: { decision, reason: { type: 'string', title: reasonTitle } },
    required: ['decision'],
  };
}

function formFor(ask: Ask): ElicitRequestFormParams['requestedSchema'] {
  if (ask.kind === 'permission') return decisionForm(['deny', 'allow'], 'If you deny: the reason to give the seat');
  const fields = ask.questions.map(({ question, options }, index) => {
    const description = options.length > 0 ? "An option's number, or your own words." : undefined;
    return [`answer_${index + 1}`, { type: 'string', title: revealed(question), description }] as const;
  });
  return { type: 'object', properties: Object.fromEntries(fields), required: fields.map(([name]) => name) };
}

function answerIn(text: (field: string) => string, ask: Ask): Answer | undefined {
  if (ask.kind === 'question')
    return typedAnswers(
      ask.questions,
      ask.questions.map((_, index) => text(`answer_${index + 1}`)),
    );
  if (text('decision') === 'deny') return { decision: 'deny', reason: text('reason') || undefined };
  return text('decision') === 'allow' ? { decision: 'allow' } : undefined;
}
