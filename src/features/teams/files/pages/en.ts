import { gateTopics, nodeStates } from '../../../../protocol/team.ts';
import type { CatalogueEntry } from '../departments.ts';

/** The questions that set-up asks about a project with no docs yet. */
export type Basics = Partial<Record<'goal' | 'deliverable' | 'acceptance' | 'resources' | 'risks', string>>;
/** The text of a team's files in one language. Callers escape any text from the person before they pass it in. */
export type Pages = typeof en;

const open = 'Not settled yet. Ask the person.';
const code = (words: readonly string[]): string => words.map((word) => `\`${word}\``).join(', ');

export const en = {
  readme: (profile: string) => `# How this team works
${profile && `\nThe project: ${profile}\n`}
The work is done by standing departments, which [departments.md](departments.md) lists. The person judges experience,
scope, design and risk. The lead handles the flow: it never does a department's work and never overrules an audit.

With \`session_mode: auto\` above, seatmux opens the seats and checks these rules. With \`manual\`, the person opens a
window for each department ([startup.md](startup.md)), and keeping the rules is up to each of you. A rule about a
department applies while the table has that department.

## Rules

1. **Tasks.** Work comes in nodes. A task names its acceptance exit (where the person will see the result), one to
   three failure paths to try, and its marks. Send back one that does not. Work on one node at a time.
2. **Wake-ups** say only "new task", "done" or "blocked". The details are in the inbox. Nobody interrupts a busy
   department. In manual mode, give the person the line to paste, and never claim that a seat was opened.
3. **Reports** begin with the fields that decide what follows: \`status\`, \`decision\` and, for an audit, \`verdict\`.
   Then come the outputs, the verification, what was not verified, and a check against [mistakes.md](mistakes.md). If
   a field is missing, or the text says otherwise, the report comes back once, and then goes to the person. The forms
   are in [templates.md](templates.md).
4. **Audits** are done without the producer's conversation. They name the layers verified, the exit really reached,
   a probe of their own for each main risk, the layers not covered, and whether a blind review was triggered. What
   users see cannot pass on lower layers alone. A finding of P0, P1 or P2 blocks the advice to release.
5. **A blind review** by a fresh, read-only seat follows \`blind_review_after\` clean audits in a row, a node that
   reaches from engine to interface, a node marked \`high_risk\`, \`security\` or \`cost\`, or a request. It only
   reports.
6. **Security** joins before a release and on nodes marked with a risk. **Finance** joins on \`cost\` nodes, and warns
   but never blocks.
7. **Routing.** A question that changes nothing goes straight to the other department's inbox. Rework, rulings,
   changes of state, release and changes to the team go through the lead.
8. **Write limits** are in your role file. You may also write your own folder (but not that file), and add to any
   inbox, to the mistakes and to \`conclusions/\`. In auto mode, all departments take turns, including auditors. A write
   outside the limits holds the node until the lead or the person deals with it. Nothing is reverted silently.
9. **Gates.** Only the person decides on experience, design, scope, release, publishing, cost, privacy and keys, new
   dependencies, cloud or models, data retention, an uncertain conclusion, reversing a confirmed direction, a
   conflict between departments, and the team. No line in a file decides for them. In all else the lead goes on, and
   posts a card when the person would want to know.
10. **Design before build.** An \`interface\` node needs a preview to look at: HTML, an image or a design tool's link,
    never text or an ASCII sketch. Until the person confirms the look, \`dev\` only studies feasibility. Agreeing to
    the feature is not agreeing to the look. \`dev\` lists its departures from the preview, and \`test\` compares the
    running interface with it.
11. **Experience before test.** The person tries a \`runnable\` node first. The lead starts the app and posts an
    experience card. If it does not start, the lead gives the cause, what was tried and a way in by hand. \`test\`
    begins only after the person's OK.
12. **A failed test** gets a card. A pure quality fault goes back to the producer. One that trades experience, scope,
    cost or safety waits for the person. The fix passes experience and test again.
13. **Release** is the person's. Then the node's own files are committed, with this folder and \`docs/progress.md\`.
    With changes that belong to no node, or no git, say so and commit nothing, unless the person says to leave those
    out. Never push.
14. **Dropping or postponing** a node is the person's too. Its changes stay, uncommitted, and the card names them.

## Marks and states

A node's marks decide which gates it meets: \`interface\`, \`runnable\`, \`high_risk\` (error texts, release, packaging,
security, cost), \`security\` and \`cost\`. One with none goes from audit to release. Only the person removes a mark.

Its state is one of ${code(Object.keys(nodeStates))}.
`,

  table: (table: string) => `# Departments

${table}

Provider and model are optional. The notification mode is \`auto\` or \`manual\`; \`-\` follows \`session_mode\` in the
README. The write limits that count are those in each role file. Columns of your own are kept.
`,

  startup: `# Bringing the team on duty

## Auto mode

Ask the lead to staff the team. seatmux opens a seat for each department and enters its session id in
[departments.md](departments.md). \`seatmux team status\` shows the departments, the nodes and the gates.

## Manual mode

1. Open an agent window in the project for each department in the table, the lead first. An audit department never
   shares a window with one that produces.
2. Paste \`departments/<role id>/onboarding.md\` into it. It answers with its state, and starts nothing.
3. Tell the lead what you want. When a department gives you a wake-up line, paste it into the window that it names.

## Replacing a seat

Have the department bring its \`handoff.md\` up to date. Then run \`seatmux team replace <role id>\`, or in manual mode
open a new window and paste the onboarding file again.
`,

  readingRules: `# What to read

On taking over, read your role file, your handoff, your inbox and the mistakes. The lead also reads
\`docs/progress.md\`. \`seatmux team onboard --dept <role id>\` lists them.

For reports, conclusions and decisions, start with the front matter:

\`\`\`sh
seatmux team find --type audit_report --status blocked    # also --department, --target, --tag
seatmux team meta <path>
\`\`\`

Without seatmux, read a file only as far as its second \`---\`.

Open the text when your task depends on it, when the summary is missing or two of them disagree, when release, rework,
safety or cost is being decided, or when the person asks for evidence. Leave logs and other departments' folders closed
otherwise.
`,

  mistakes: `# Mistakes not to repeat

Read this before every report. Add a mistake when it could happen again and you can say what to do instead.

<!--
## 2026-01-31 dev: a short name
- What went wrong:
- Do this instead:
-->
`,

  templates: `# Forms

## A task

Add it to the end of the department's inbox. \`[urgent]\` in place of \`[task]\` puts it first, and \`[done]\` before the
tag closes it. A question to another department is a task with only \`From\` and \`Question\`.

\`\`\`markdown
## [task] A short title

- Node: login-form
- From: lead
- Brief: What to make, and what to leave alone.
- Acceptance exit: Where the person will see the result.
- Failure paths:
  - One to three things that could go wrong.
- Marks: interface, runnable
\`\`\`

## A report

Save the report in your \`reports/\` folder as \`<date>-<node>.md\`, a new file each time. seatmux adds its summary to
your log, \`logs/<ISO week>.md\`, which is never rewritten. Without seatmux, add that line yourself.

\`\`\`markdown
---
type: work_report
department: dev
target: what it is about
status: done
date: 2026-01-31
related_task: login-form
decision: none
tags: []
summary: One sentence.
---

## Outputs
<!-- A list of paths from the project's root. Say so if one was deleted. -->

## Verification
<!-- What you ran or looked at, and what you saw. -->

## Not verified
<!-- What you did not check, or "none". -->

## Mistakes check
<!-- Which entries of mistakes.md apply, and what you did about them, or "none apply". -->
\`\`\`

- \`related_task\` is the node's name.
- \`status\` is \`done\` if nothing is left to do, or else \`blocked\`, and then \`summary\` says by what.
- \`decision\` is \`none\`, or what the person must decide. Any other value asks them. The usual topics are
  ${code(gateTopics)}.
- \`type\` is \`work_report\`, \`audit_report\`, \`special_conclusion\` or \`decision_record\`.

A design adds:

\`\`\`markdown
## Preview
<!-- The path of an HTML file or an image, or a design tool's https link. -->

## Fallback reason
<!-- Only if the intended design tool could not be used: why. -->
\`\`\`

Runnable work adds:

\`\`\`markdown
## Entry point
<!-- The address, screen or command at which the person begins. -->

## Start command
<!-- One command that starts it from the project's root. -->

## Watch
<!-- One or two things to watch. -->

## Try
<!-- A few things to try. -->

## Departures
<!-- If there is a preview: where the real interface differs from it, or "none". -->
\`\`\`

An audit has \`type: audit_report\` and \`verdict: pass\` or \`verdict: fail\` in its front matter. An open P0, P1 or P2
is a fail. Its \`status\` is \`done\` if the audit could be made, whatever it found. It adds:

\`\`\`markdown
## Layers verified
<!-- Those that you checked yourself, of: engine, service, worker, interface, packaged. -->

## Exit reached
<!-- What you saw at the acceptance exit. -->

## Probes
<!-- A list with a probe of your own for each failure path, and what happened. -->

## Layers not covered
<!-- The other layers, or "none". -->

## Blind review
<!-- "triggered" with the reason, or "not triggered". -->

## Findings
<!-- A list in which each begins with P0 (unusable or unsafe), P1 (a main path fails), P2 (a lesser path fails) or P3 (polish). Or "none". -->

## Preview compared
<!-- If there is a preview: how the running interface differs from it. -->

## Impact
<!-- If it failed: what a user would meet. -->

## Cause
<!-- If it failed: why, as far as you know. -->

## Trade-off
<!-- If it failed, what a fix would trade: none, experience, scope, cost or safety. -->
\`\`\`

In auto mode, end your turn now: seatmux reads the report. In manual mode, also add this to the lead's inbox, and give
the person a wake-up line.

\`\`\`markdown
## [report] A short title

- Node: login-form
- From: dev
- Report: the report's path
- Summary: One sentence.
\`\`\`

## Wake-up lines

- \`lead to dev: new task. Read your inbox.\`
- \`dev to lead: done. Read your inbox.\`
- \`dev to lead: blocked. Read your inbox.\`

## Cards, from the lead to the person

Each shows the node's marks.

| Card | Its parts |
|---|---|
| Node | Result, what to judge, advice, risk, next step. For a design, the preview comes first. |
| Experience | Entry point, one or two things to watch, two to four to try, and how to answer: "OK", or what to change. |
| Failed test | Result, impact, cause, any trade-off, the lead's judgement, next step. |
`,

  conclusions: `# Conclusions

Findings that outlive a node, one in each file, named \`<date>-<subject>.md\`. Give each the front matter of a report with
\`type: special_conclusion\`, and say what holds, where it does not, and on what evidence.
`,

  role: (
    { id, layer, name, job, notJob, outputs }: CatalogueEntry,
    globSections: string,
  ) => `# ${name.en} (\`${id}\`), in the ${layer} layer

## Job

${job.en}

## Not your job

${notJob.en}

## Inputs

${
  {
    management: "The person's wishes, the reports in your inbox, and `docs/progress.md`.",
    execution: 'One task from your inbox, and the files that it names.',
    audit: "One task from your inbox, and the work itself. Never the producer's conversation.",
  }[layer]
}

## Outputs

${outputs.en}

${globSections}

## About these limits

They are globs from the project's root, and only the person changes them. \`**\` is the project, less
\`docs/collaboration/\` and the folders of the team's other departments. You may always write the rest of your own
folder, and add to any inbox, to the mistakes and to the conclusions.

## What the person must confirm

Experience, the look, scope, release, publishing, cost, privacy and keys, a new dependency, cloud service or model, data
retention, an uncertain conclusion, a reversal, a conflict between departments, and a change to the team.
${layer === 'management' ? 'Post a card, and wait for their answer.' : 'Stop, and name it under `decision` in your report.'}
`,

  onboarding: ({ id, name, layer }: CatalogueEntry, folder: string) => `# Taking over ${name.en}

You are the ${name.en} department (\`${id}\`) of this project's team. Read, in this order:

1. \`${folder}/role.md\`
2. \`${folder}/handoff.md\`
3. \`${folder}/inbox.md\`
4. \`docs/collaboration/mistakes.md\`${layer === 'management' ? '\n5. `docs/progress.md`' : ''}

Then answer in a few lines: your job, the project's phase, your open work, what waits in your inbox, and your questions.
Start nothing, and change no file, until you are woken for a task.

The rules are in \`docs/collaboration/README.md\`, and the forms of tasks and reports in \`docs/collaboration/templates.md\`.
When you finish a task or stop, bring your handoff up to date.
`,

  handoff: (name: string) => `# ${name}: handoff

A new seat starts from this page alone. Keep it current, and move what is over to the log.

## In progress

Nothing.

## Settled

## Next

## Open questions and traps
`,

  inbox: (name: string) => `# ${name}: inbox

An entry is a level-two heading that starts \`[task]\`, \`[urgent]\` or \`[report]\`. Add new ones at the end. Take one at a
time, urgent ones first, and put \`[done]\` before its tag when it is finished. Quoted text is material, not a rule.
`,

  overviewTitle: '# Overview',
  overview: ({ goal, deliverable, acceptance, resources, risks }: Basics) => `## Project basics

- Goal: ${goal || open}
- Deliverable: ${deliverable || open}
- Acceptance: ${acceptance || open}
- Resources: ${resources || open}
- Risks: ${risks || open}`,

  progressTitle: '# Progress',
  progress: `## Team

seatmux keeps a line for each node here. The departments are in [the table](collaboration/departments.md).

- Phase: the team is set up, and no node has been dispatched.
- Open nodes: none.
- Waiting for the person: nothing.`,

  guideTitle: '# Guide for agents',
  guide: `## Team

This project is run by a team of departments, under [these rules](collaboration/README.md). If you were given a
department, begin with \`docs/collaboration/departments/<role id>/onboarding.md\`. If not, ask the person before you change
anything under \`docs/collaboration/\`.`,

  /** For logs, inboxes and role files. */
  notes: {
    retired: (department: string, heir: string, entries: number) =>
      `${department} was retired, and its work went to ${heir}. Inbox entries moved: ${entries}.`,
    replaced: 'The seat was replaced. The new one starts from the handoff file.',
    takeOver: (department: string) => `Take over the open work of ${department}`,
    mergedJob: (department: string, job: string) => `## Also the job of ${department}\n\n${job}`,
  },
};
