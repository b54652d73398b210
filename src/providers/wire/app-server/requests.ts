import type { Action, Answer, Ask, Placement } from '../../../protocol/prompt.ts';
import { distinct, formRelay } from '../form.ts';
import type { Relay } from '../turns.ts';
import { diffOf, pathsOf } from './items.ts';
import type { AsyncQuestion, Change, ServerRequest } from './messages.ts';
import { isAskedByRule } from './sandbox-exit.ts';
import { confinedCommandIn } from './sandbox-hook.ts';

const other: Action = { type: 'other' };

const placements: Record<Placement, string> = {
  inside: 'inside. If the sandbox stops it at once, Codex runs it again outside.',
  outside: 'OUTSIDE. It can write anywhere and use the network.',
  unknown: 'MAY BE OUTSIDE. Codex does not say whether this command leaves it.',
};

/** What is known of where a command would run. */
export interface Setting {
  /** Whether the model asked to run the command inside or outside the sandbox. */
  placement: Placement;
  /** The seat's shell, in the tier `sandbox`. */
  shell?: string;
  isLocked?: boolean;
}

type CommandAction = Extract<Action, { type: 'command' }>;

function commandAction(line: string, { placement, shell, isLocked }: Setting, mayPass: boolean): CommandAction {
  if (shell === undefined && !isLocked) return { type: 'command', command: line, sandbox: placement };
  const command = shell === undefined ? line : confinedCommandIn(line, shell);
  if (command === undefined || placement === 'outside')
    return { type: 'command', command: command ?? line, sandbox: 'outside' };
  return { type: 'command', command, isConfined: mayPass };
}

/** Whether the request is only to start a command, with no extra permissions or network access. */
export function isPlainCommand({ method, params }: ServerRequest): boolean {
  if (method !== 'item/commandExecution/requestApproval') return false;
  return params.kind === 'command' && !params.additionalPermissions && !params.networkApprovalContext;
}

/** `patches` has the changes of each open `fileChange` item: the request to apply one names no file. */
export function relayOf(request: ServerRequest, patches: Map<string, Change[]>, setting?: Setting): Relay {
  const { method, params } = request;
  const reason = params.reason ?? undefined;
  switch (method) {
    case 'item/commandExecution/requestApproval': {
      const { kind, command, cwd, additionalPermissions, networkApprovalContext } = params;
      const extras = { kind: kind === 'command' ? undefined : kind, additionalPermissions, networkApprovalContext };
      const start = command && setting ? commandAction(command, setting, !isAskedByRule(reason)) : undefined;
      const action: Action = start ? { ...start, cwd: cwd ?? undefined } : other;
      // `sandbox` comes first, because a boss may be shown only the start of a long input.
      const input = present({
        sandbox: start?.sandbox && placements[start.sandbox],
        command: start?.command ?? command,
        cwd,
        reason: reason?.replace(/^`[^]*`(?= requires approval)/, 'This command'),
        ...extras,
      });
      return approval(kind === 'writeStdin' ? 'write_stdin' : 'shell', input, action);
    }
    case 'item/fileChange/requestApproval': {
      const changes = patches.get(params.itemId) ?? [];
      const edit = { paths: pathsOf(changes), diff: diffOf(changes) };
      // `grantRoot` would open a whole folder for the rest of the thread.
      const action: Action = changes.length === 0 || params.grantRoot ? other : { type: 'edit', ...edit };
      return approval('apply_patch', present({ ...edit, reason, grantRoot: params.grantRoot }), action);
    }
    case 'item/permissions/requestApproval': {
      const permissions = present(params.permissions);
      return {
        ask: { kind: 'permission', tool_name: 'request_permissions', input: { permissions, reason }, action: other },
        resultOf: ({ decision }) => ({ permissions: decision === 'allow' ? permissions : {}, scope: 'turn' }),
      };
    }
    case 'item/tool/requestUserInput': {
      const texts = distinct(params.questions.map(({ question }) => question));
      const questions = params.questions.map((each, index) => ({ ...each, question: texts[index] ?? each.question }));
      return {
        ask: {
          kind: 'question',
          questions: questions.map(({ question, header, options }) => ({ question, header, options: options ?? [] })),
        },
        resultOf: (answer) => {
          const answers = answer.decision === 'answer' ? answer.answers : {};
          return {
            answers: Object.fromEntries(
              questions.map(({ id, question }) => [id, { answers: answers[question] ?? [] }]),
            ),
          };
        },
      };
    }
    case 'mcpServer/elicitation/request': {
      const { serverName, message, url, _meta } = params;
      const tool_name = `mcp__${serverName}${_meta?.tool_name ? `__${_meta.tool_name}` : ''}`;
      const input = present({ message, url, arguments: _meta?.tool_params });
      return formRelay(message, params.requestedSchema, { tool_name, input });
    }
  }
}

/** For `request_user_input_async`. `textOf` returns the message that delivers an answer to the model. */
export function asyncRelayOf(asked: AsyncQuestion[]): { ask: Ask; textOf: (answer: Answer) => string } {
  const texts = distinct(asked.map(({ title }) => title));
  const questions = texts.map((question, index) => ({
    question,
    options: asked[index]?.options?.map((label) => ({ label })) ?? [],
  }));
  const replyTo = (question: string, answer: Answer): string => {
    if (answer.decision === 'answer') return `The answer: ${answer.answers[question]?.join(', ') ?? ''}`;
    return `It will not be answered. ${(answer.decision === 'deny' && answer.reason) || 'Use your own judgement.'}`;
  };
  return {
    ask: { kind: 'question', questions },
    textOf: (answer) => texts.map((question) => `You asked: ${question}\n${replyTo(question, answer)}`).join('\n\n'),
  };
}

function approval(tool_name: string, input: object, action: Action): Relay {
  return {
    ask: { kind: 'permission', tool_name, input, action },
    // `cancel` would end the turn as well.
    resultOf: ({ decision }) => ({ decision: decision === 'allow' ? 'accept' : 'decline' }),
  };
}

function present(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null));
}
