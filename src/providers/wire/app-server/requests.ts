import type { Action, Answer, Ask } from '../../../protocol/prompt.ts';
import { distinct, readForm } from '../form.ts';
import { diffOf, pathsOf } from './items.ts';
import type { Change, ServerRequest } from './messages.ts';

interface Relay {
  ask: Ask;
  /** What Codex is sent for an answer. */
  resultOf: (answer: Answer) => object;
}

const other: Action = { type: 'other' };

/** `patches` holds the changes of each open `fileChange` item: the request to apply one names no file. */
export function relayOf({ method, params }: ServerRequest, patches: Map<string, Change[]>): Relay {
  const reason = params.reason ?? undefined;
  switch (method) {
    case 'item/commandExecution/requestApproval': {
      const { kind, command, cwd, additionalPermissions, networkApprovalContext } = params;
      const extras = present({
        kind: kind === 'command' ? undefined : kind,
        additionalPermissions,
        networkApprovalContext,
      });
      const isPlain = command && Object.keys(extras).length === 0;
      const action: Action = isPlain ? { type: 'command', command, cwd: cwd ?? undefined } : other;
      return approval('shell', present({ command, cwd, reason, ...extras }), action);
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
      const form = readForm(message, params.requestedSchema);
      const tool_name = `mcp__${serverName}${_meta?.tool_name ? `__${_meta.tool_name}` : ''}`;
      const input = present({ message, url, arguments: _meta?.tool_params });
      return {
        ask: form
          ? { kind: 'question', questions: form.questions }
          : { kind: 'permission', tool_name, input, action: other },
        resultOf: (answer) => {
          if (answer.decision === 'deny') return { action: 'decline' };
          return { action: 'accept', content: (answer.decision === 'answer' && form?.fill(answer.answers)) || {} };
        },
      };
    }
  }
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
