// What the demo's boss asks, and what its seats then do, in the directives of fixtures/scripted-seat.
import type { Params } from '../../protocol/requests.ts';
import type { Language } from '../../text/preamble.ts';
import { coupon, fixed, tax } from './project.ts';
import { wordsIn } from './words.ts';

export const cast = ['demo-a', 'demo-b', 'demo-c', 'demo-d'] as const;
type Actor = (typeof cast)[number];

export type Part = Pick<Params<'start'>, 'title' | 'role' | 'access' | 'prompt' | 'worktree'> & {
  provider: Actor;
  pipeline?: Pick<Params<'start'>, 'check' | 'review' | 'attempts' | 'land'>;
  play: string;
};

export interface Script {
  tour: Part;
  /** These have ended when the room opens. */
  past: Part[];
  present: Part[];
  meeting: { title: string; members: { id: string; provider: Actor }[]; questions: string[] };
  cuesOf(actor: Actor): { when?: string; play: string }[];
}

export function scriptIn(language: Language): Script {
  const words = wordsIn(language);
  const { tips, docs, upgrade, rounding, coupons, orders, login, map, retry, meeting, impromptu } = words;
  const tour: Part = { ...tips.task, provider: 'demo-a', access: 'read', play: `[[say ${tips.answer}]]` };
  const past: Part[] = [
    {
      ...rounding.task,
      provider: 'demo-b',
      role: 'worker',
      worktree: true,
      play: `[[write src/cart.mjs ${fixed.cart}]] [[write test/cart.mjs ${fixed.cartTest}]] [[say ${rounding.answer}]]`,
    },
    {
      ...docs.task,
      provider: 'demo-b',
      role: 'explorer',
      access: 'read',
      play: `[[pretend Search export | src/cart.mjs:1\nsrc/session.mjs:3]] [[say ${docs.answer}]]`,
    },
    {
      ...words.tax.task,
      provider: 'demo-a',
      role: 'worker',
      worktree: true,
      pipeline: { check: tax.check },
      play: `[[write test/tax.mjs ${tax.test}]] [[write src/tax.mjs ${tax.first}]] [[say ${words.tax.answer}]]`,
    },
    { ...upgrade.task, provider: 'demo-d', role: 'worker', play: `[[say ${upgrade.start}]] [[fail 429]]` },
  ];
  const planAt = (current: number): string =>
    `[[plan ${orders.steps.map((step, at) => (at < current ? `x ${step}` : at === current ? `> ${step}` : step)).join(' | ')}]]`;
  const present: Part[] = [
    {
      ...login.task,
      provider: 'demo-a',
      role: 'worker',
      play: `[[pretend Read src/session.mjs]] [[sleep 400]] [[type ${login.cause}]]
        [[write src/session.mjs ${fixed.session}]] [[sleep 600]] [[run node test/login.mjs]] [[type ${login.answer}]]`,
    },
    // One request that is built, checked, reviewed, fixed and landed while the person watches.
    {
      ...coupons.task,
      provider: 'demo-b',
      role: 'worker',
      worktree: true,
      pipeline: { check: coupon.check, review: 'demo-c', attempts: 3, land: true },
      play: `[[write test/coupon.mjs ${coupon.test}]] [[write src/coupon.mjs ${coupon.first}]] [[type ${coupons.answer}]]`,
    },
    {
      ...retry.task,
      provider: 'demo-c',
      role: 'reviewer',
      access: 'read',
      play: `[[sleep 800]] [[pretend Read src/session.mjs]] [[sleep 600]] [[type ${retry.findings}]] [[sleep 1500]]
        [[ask ${retry.question}]] [[say ${retry.answer}]] [[result]]`,
    },
    {
      ...map.task,
      provider: 'demo-b',
      role: 'explorer',
      access: 'read',
      play: `[[think ${map.thought}]] [[sleep 500]] [[pretend Search refresh( | src/session.mjs:3\ntest/login.mjs:5]] [[sleep 500]]
        [[type ${map.findings}]] [[sleep 45000]] [[pretend Read test/login.mjs]] [[type ${map.answer}]]`,
    },
    {
      ...orders.task,
      provider: 'demo-a',
      role: 'explorer',
      access: 'read',
      play: `${planAt(0)} [[context 18000]] [[sleep 900]] [[pretend Read src/cart.mjs]] ${planAt(1)} [[context 31000]]
        [[type ${orders.draft}]] [[sleep 60000]] ${planAt(2)} [[type ${orders.answer}]] ${planAt(3)}`,
    },
  ];
  // Both review requests quote the brief, so the second one is recognised by the fix in its diff.
  const laterSteps = [
    { provider: 'demo-a', prompt: tax.check, play: `[[write src/tax.mjs ${tax.second}]] [[type ${words.tax.fix}]]` },
    { provider: 'demo-c', prompt: coupon.second, play: `[[type ${coupons.approval}\n\nVerdict: pass]]` },
    { provider: 'demo-c', prompt: coupons.task.prompt, play: `[[type ${coupons.finding}\n\nVerdict: fail]]` },
    {
      provider: 'demo-b',
      prompt: coupons.finding,
      play: `[[write src/coupon.mjs ${coupon.second}]] [[type ${coupons.fix}]]`,
    },
  ];

  const [first, second] = meeting.questions;
  const members = [
    { id: 'backend', provider: 'demo-a', plays: meeting.backend.map((text) => `[[say ${text}]]`) },
    { id: 'ops', provider: 'demo-b', plays: meeting.ops.map((text) => `[[say ${text}]]`) },
    {
      id: 'security',
      provider: 'demo-c',
      plays: [`[[say ${meeting.security[0]}]]`, '[[fail 500]]', `[[type ${meeting.security[1]}]]`],
    },
  ] as const;
  return {
    tour,
    past,
    present,
    meeting: {
      title: meeting.title,
      members: members.map(({ id, provider }) => ({ id, provider })),
      questions: meeting.questions,
    },
    cuesOf(actor) {
      const [opening, reply, retried] = members.find(({ provider }) => provider === actor)?.plays ?? [];
      return [
        ...[tour, ...past, ...present, ...laterSteps].flatMap(({ provider, prompt, play }) =>
          provider === actor ? { when: prompt, play } : [],
        ),
        ...(opening && reply
          ? [
              { when: first, play: opening },
              { when: second, play: reply },
            ]
          : []),
        ...(retried ? [{ when: second, play: retried }] : []),
        { play: `[[sleep 500]] [[type ${impromptu}]]` },
      ];
    },
  };
}
