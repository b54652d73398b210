import type { Answer } from '../../../protocol/prompt.ts';
import type { JsonRpc, RequestId } from '../json-rpc.ts';
import { askOf } from '../stream-json/tools.ts';
import type { Relay, Turns } from '../turns.ts';
import type { Request } from './messages.ts';

interface Interaction {
  /** The latest JSON-RPC id under which ZCode sent the request. */
  id: RequestId;
  result?: object;
  withdraw?: () => void;
}

const withdrawn: Answer = { decision: 'deny', reason: 'The request was withdrawn.' };

/** ZCode keeps resending an unanswered request, each time under a new id. This class shows them as one prompt. */
export class Interactions {
  private readonly known = new Map<string, Interaction>();

  constructor(
    private readonly turns: Pick<Turns<unknown>, 'ask'>,
    private readonly rpc: JsonRpc,
  ) {}

  hear(id: RequestId, request: Request): void {
    const repeated = this.known.get(request.params.requestId);
    if (repeated?.result) return this.rpc.respond(id, repeated.result);
    if (repeated) return void (repeated.id = id);

    const interaction: Interaction = { id };
    this.known.set(request.params.requestId, interaction);
    const { ask, resultOf } = relayOf(request);
    interaction.withdraw = this.turns.ask(ask, (answer) => {
      interaction.result = resultOf(answer ?? withdrawn);
      this.rpc.respond(interaction.id, interaction.result);
    });
  }

  withdraw(requestId: string): void {
    this.known.get(requestId)?.withdraw?.();
  }

  forget(): void {
    this.known.clear();
  }
}

function relayOf({ method, params }: Request): Relay {
  const reasonOf = (answer: Answer): string | undefined => (answer.decision === 'deny' ? answer.reason : undefined);
  if (method === 'interaction/requestPermission') {
    return {
      // ZCode's tools have the same names and inputs as Claude Code's.
      ask: askOf(params.toolName, params.input ?? {}),
      resultOf: (answer) =>
        answer.decision === 'allow' ? { decision: 'allow' } : { decision: 'deny', reason: reasonOf(answer) },
    };
  }

  const { prompt = '', questions = [{ question: prompt, options: [] }] } = params;
  const decline = (answer: Answer): object => ({ action: 'decline', reason: reasonOf(answer) });
  const accept = (valueFor: (question: (typeof questions)[number]) => string): object => ({
    action: 'accept',
    content: { answers: Object.fromEntries(questions.map((each) => [each.question, valueFor(each)])) },
  });
  // Leaving the mode `plan` lets a seat write, so it is a permission.
  if (params.schema?.interaction === 'plan_approval') {
    return {
      ask: {
        kind: 'permission',
        tool_name: 'ExitPlanMode',
        input: params.input ?? { prompt },
        action: { type: 'other' },
      },
      resultOf: (answer) => (answer.decision === 'allow' ? accept(() => 'approve') : decline(answer)),
    };
  }
  return {
    ask: {
      kind: 'question',
      questions: questions.map(({ question, header, options, multiSelect }) => ({
        question,
        header,
        options: options.map(({ label, description }) => ({ label, description })),
        multi_select: multiSelect,
      })),
    },
    resultOf: (answer) => {
      if (answer.decision !== 'answer') return decline(answer);
      return accept(({ question, options }) =>
        (answer.answers[question] ?? [])
          .map((given) => options.find(({ label }) => label === given)?.value ?? given)
          .join(', '),
      );
    },
  };
}
