import { bind, scrolling, vertical, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { textKeys } from '../input/text-keys.ts';
import type { Dialog } from './dialog.ts';
import type { QuestionForm } from './question-form.ts';

const canAccept = ({ shown }: Dialog): boolean => shown?.canBeAccepted === true;
const isEntered = (dialog: Dialog): boolean => dialog.shown?.isEntered === true;
const offersPatterns = (dialog: Dialog): boolean => canAccept(dialog) && dialog.shown?.showsPatterns === true;

const inForm =
  (act: (form: QuestionForm, key: string) => void) =>
  ({ shown }: Dialog, key: string): void => {
    if (shown) shown.enteredAt = 0;
    if (shown?.form) act(shown.form, key);
    shown?.revealCursor();
  };

export const promptKeys: KeyTable<Dialog> = {
  title: 'Prompt',
  inDialog: true,
  bindings: [
    {
      name: 'prompt.enter',
      keys: ['enter'],
      does: 'Enter a question, to answer it',
      hint: 'answer it',
      guard: 'settled',
      when: (dialog) => !isEntered(dialog),
      run: (dialog) => (dialog.shown?.canBeAccepted ? dialog.enter() : dialog.setViewing(true)),
    },
    {
      name: 'prompt.allow',
      keys: ['y'],
      does: 'Allow',
      hint: 'allow',
      guard: 'answer',
      when: (dialog) => canAccept(dialog) && !dialog.shown?.form,
      run: (dialog) => dialog.allow(),
    },
    { name: 'prompt.deny', keys: ['n'], does: 'Deny', hint: 'deny', guard: 'answer', run: (dialog) => dialog.deny() },
    {
      name: 'prompt.reason',
      keys: ['r'],
      does: 'Deny with a reason',
      hint: 'deny with a reason',
      short: 'reason',
      guard: 'answer',
      run: (dialog) => dialog.openBox('reason'),
    },
    {
      name: 'prompt.always',
      keys: ['a'],
      does: 'Allow, and never ask again for this command or host in this project',
      hint: 'always here',
      guard: 'answer',
      when: (dialog) => canAccept(dialog) && dialog.shown?.prompt.always_in !== undefined,
      run: (dialog) => dialog.allowFurther({ always: true }),
    },
    // The next two have no `hint`: the row of hints is too short, so the dialog names them beside the pattern.
    {
      name: 'prompt.pattern-task',
      keys: ['T'],
      does: 'Allow, and allow the pattern shown for the rest of this task',
      guard: 'answer',
      when: offersPatterns,
      run: (dialog) => dialog.allowFurther({ patterns_for: 'task' }),
    },
    {
      name: 'prompt.pattern-project',
      keys: ['H'],
      does: 'Allow, and always allow the pattern shown in this project',
      guard: 'answer',
      when: offersPatterns,
      run: (dialog) => dialog.allowFurther({ patterns_for: 'project' }),
    },
    {
      name: 'prompt.view',
      keys: ['v'],
      does: 'Open the prompt on the whole screen',
      hint: 'view',
      when: ({ shown }) => !shown?.viewing,
      run: (dialog) => dialog.setViewing(true),
    },
    {
      name: 'prompt.skip',
      keys: ['s'],
      does: 'Skip the prompt for now',
      hint: 'skip',
      guard: 'answer',
      run: (dialog) => dialog.skip(),
    },
  ],
};

export const questionKeys: KeyTable<Dialog> = {
  title: 'Question',
  inDialog: true,
  bindings: [
    {
      name: 'question.answer',
      keys: ['enter'],
      does: 'Answer with what is selected',
      hint: 'answer',
      guard: 'answer',
      when: canAccept,
      run: (dialog) => dialog.isEnterRepeating || dialog.choose(),
    },
    {
      name: 'question.tick',
      keys: ['space'],
      does: 'Tick an option, if several are allowed',
      hint: 'tick',
      guard: 'settled',
      when: (dialog) => canAccept(dialog) && !!dialog.shown?.form?.question.multi_select,
      run: inForm((form) => form.toggle()),
    },
    {
      name: 'question.select',
      keys: vertical,
      does: 'Select the next or previous option',
      hint: 'select',
      guard: 'settled',
      when: canAccept,
      run: inForm((form, key) => form.move(way(key))),
    },
    {
      name: 'question.option',
      keys: [...'123456789'],
      written: '1-9',
      does: 'Select or tick that option. A single question is answered at once.',
      guard: 'settled',
      when: canAccept,
      run(dialog, key) {
        const { form } = dialog.shown ?? {};
        inForm((each) => each.goTo(Number(key) - 1))(dialog, key);
        if (form?.isSimple && Number(key) <= form.question.options.length + 1) dialog.choose();
      },
    },
    {
      name: 'question.leave',
      keys: ['esc'],
      does: 'Leave it unanswered for now',
      hint: 'back',
      run: (dialog) => dialog.setViewing(false),
    },
    {
      name: 'question.back',
      keys: ['left', 'h'],
      does: 'Go back one question',
      hint: 'previous',
      guard: 'settled',
      when: ({ shown }) => !!shown?.form?.step,
      run: (dialog) => dialog.previousQuestion(),
    },
  ],
};

export const openedKeys: KeyTable<Dialog> = {
  title: 'Opened prompt',
  bindings: [
    {
      name: 'opened.close',
      keys: ['esc'],
      does: 'Return to the docked dialog',
      hint: 'back',
      run: (dialog) => dialog.setViewing(false),
    },
    ...scrolling<Dialog>('opened', ({ shown }) => shown?.area),
  ],
};

export const promptBoxKeys: KeyTable<Dialog> = {
  title: 'Reason or answer',
  inDialog: true,
  bindings: [
    { name: 'reply.send', keys: ['enter'], does: 'Send the text', hint: 'send', run: (dialog) => dialog.submitBox() },
    {
      name: 'reply.close',
      keys: ['esc', 'ctrl-c'],
      does: 'Close the box and send nothing',
      hint: 'close',
      run: (dialog) => dialog.closeBox(),
    },
  ],
};

export function dialogKeys(dialog: Dialog): LiveBinding[] {
  const { shown, room } = dialog;
  if (!shown) return [];
  if (shown.box) return [...bind(promptBoxKeys, dialog), ...bind(textKeys, { box: shown.box.text, room })];
  const tables = [shown.isEntered && questionKeys, promptKeys, shown.viewing && openedKeys];
  const bindings = tables.flatMap((table) => (table ? bind(table, dialog) : []));
  // Only a question uses enter. With any other prompt, enter still opens the selected row.
  return bindings.filter(({ name }) => shown.form ?? name !== 'prompt.enter');
}
