// The rules of a meeting, restated as simply as possible. Tests compare the supervisor with this model.

const absences = ['failed', 'cancelled', 'not_started'];
const unsettled = ['pending', 'running', 'pending_review'];

export class MeetingModel {
  record = [];
  /** For each member, the entries of each brief. */
  sent;
  round;
  private cursors = {};
  private texts = 0;

  constructor(
    readonly members: string[],
    readonly review: boolean,
  ) {
    this.sent = Object.fromEntries(members.map((id) => [id, []]));
  }

  newText = () => `text-${++this.texts}`;
  runsThatAre = (status) => (this.isOpen ? this.round.runs.filter((run) => run.status === status) : []);

  get isOpen() {
    return this.round?.runs.some(({ entered }) => !entered) ?? false;
  }

  remark(text) {
    this.record.push({ kind: 'host', text });
  }

  begin(order, seats, text) {
    this.record.push({ kind: 'task', text });
    this.round = { order, runs: seats.map((id) => ({ id, status: 'pending', answer: this.newText() })) };
    this.settle();
  }

  set(run, status) {
    run.status = status === 'answered' ? (this.review ? 'pending_review' : 'succeeded') : status;
    this.settle();
  }

  /** Ends the round early. `becomes` maps each run's current status to its new status. */
  cutShort(becomes) {
    for (const run of this.round?.runs ?? []) run.status = becomes[run.status] ?? run.status;
    if (this.round) this.settle();
  }

  private settle() {
    const { order, runs } = this.round;
    const open = runs.filter(({ entered }) => !entered);
    const turns = order === 'serial' ? open.map((run) => [run]) : [open];
    for (const turn of turns) {
      for (const run of turn) if (run.status === 'pending') this.start(run);
      if (turn.some(({ status }) => unsettled.includes(status))) return;
      for (const id of this.members) for (const run of turn) if (run.id === id) this.enter(run);
    }
  }

  private start(run) {
    const { id } = run;
    run.status = 'running';
    if (!run.input) {
      const unseen = this.record.slice(this.cursors[id] ?? 0);
      run.input = unseen.filter(({ kind, seat }) => kind !== 'answer' || seat !== id);
      this.cursors[id] = this.record.length;
    }
    this.sent[id].push([...run.input, { kind: 'instructions', text: instructionsFor(run) }]);
  }

  private enter(run) {
    run.entered = true;
    if (run.status === 'succeeded') this.record.push({ kind: 'answer', seat: run.id, text: run.answer });
    if (absences.includes(run.status)) this.record.push({ kind: 'absent', seat: run.id, text: run.id });
  }
}

/** The member stops at a prompt. Allowing it makes its CLI crash, and denying it makes it answer. */
export const instructionsFor = ({ answer }) => `[[run kill -9 $PPID]] [[say ${answer}]]`;
