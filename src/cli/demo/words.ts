import type { Language } from '../../text/preamble.ts';

const en = {
  banner: 'demo: scripted seats',
  preparing: 'Starting the scripted seats…',
  farewell: 'The demo has been removed. Run `seatmux doctor` to see which of your own CLIs seatmux can use.',
  impromptu:
    'I am a **scripted seat** with no model behind me, so this is all that I can say. A real CLI would stream its work here.',
  tips: {
    task: { title: 'Start here: what to try', prompt: 'What can I try in this demo?' },
    answer: `## What to try

- \`y\` allows a command, and \`tab\` goes to whatever needs you next.
- **Add coupons** is one call: built, checked, reviewed, fixed and landed.
- **Round cart totals** is ready: \`→\` shows its diff, and \`L\` lands it.
- **Add sales tax** failed its check. \`F\` has its seat fix that.
- Select a working seat to see every live pane. \`m\` messages a seat.
- \`:\` lists every action, and \`c\` starts a task.
- \`2\` has a meeting whose answers wait for your review.
- \`3\` has a team, with two gates that only you can pass.
- \`4\` searches history: try *token*. \`?\` lists every key.`,
  },
  docs: {
    task: { title: 'List the public API', prompt: 'List what the shop exports, for its manual.' },
    answer: `| Export | Gives |
|---|---|
| \`total(lines, discount)\` | The price of a cart |
| \`refresh(fetchToken)\` | A new session token |`,
  },
  upgrade: {
    task: { title: 'Upgrade the test runner', prompt: 'Move the tests to node:test.' },
    start: 'I will begin with the login test.',
  },
  rounding: {
    task: { title: 'Round cart totals', prompt: 'A discounted cart shows 53.973. Round totals to cents.' },
    answer: 'Totals are now rounded **once**, after the discount, and `test/cart.mjs` covers the reported cart.',
  },
  coupons: {
    task: { title: 'Add coupons', prompt: 'Add coupons that take a fixed amount off a cart.' },
    answer: 'A coupon now takes its amount off the total, and `test/coupon.mjs` covers that.',
    finding: 'A coupon that is worth more than the cart makes the total negative.',
    fix: 'Coupons take their amount off the total, which now stops at **zero**.',
    approval: 'The total can no longer be negative.',
  },
  tax: {
    task: { title: 'Add sales tax', prompt: 'Add a sales tax of 8% to a total.' },
    answer: '`withTax` adds 8% to a total.',
    fix: 'The rate was 8 where it should be **0.08**. That is fixed.',
  },
  orders: {
    task: { title: 'Plan the orders table', prompt: 'Work out a table for orders from the cart code.' },
    steps: ['Read the cart', 'List what an order holds', 'Write the schema'],
    draft: 'An order is a cart that has been paid for, so it needs the price of each line **as it was**.',
    answer: '```sql\nCREATE TABLE orders (\n  id INTEGER PRIMARY KEY,\n  cents INTEGER NOT NULL\n);\n```',
  },
  login: {
    task: { title: 'Fix the flaky login', prompt: 'Find out why the login test is flaky, and fix it.' },
    cause: 'Two requests that find an expired token **each** start a refresh.',
    answer:
      'Both requests now share one refresh.\n\n**Try next:** `tab`, `2` for the meeting, or *Start here* in the list.',
  },
  map: {
    task: { title: 'Map the token refresh', prompt: 'Where is the token refreshed, and who calls that?' },
    thought: 'Search for the callers before reading anything else.',
    findings: `## How a token is refreshed

1. \`refresh()\` in \`src/session.mjs\` is the **only** place that fetches one.
2. It keeps the request in \`pending\`, which nothing ever reads.
3. \`test/login.mjs\` calls it twice at once, as two tabs would.

Next I will check what the test expects of the second call.`,
    answer: 'It expects **one** fetch for both calls, so the test is right and the code was wrong.',
  },
  retry: {
    task: { title: 'Review the retry policy', prompt: 'Review what happens when a refresh fails.' },
    findings: `## Findings

- **High:** a failed refresh is never retried, so one lost packet signs the customer out.
- **Low:** \`fetchToken\` has no timeout.`,
    question: 'What should a failed refresh do? | Retry once | Sign out',
    answer: 'I have noted this as the wanted behaviour:',
  },
  team: {
    goal: 'Customers can give each other credit in the shop.',
    noMistakes: 'None of them applies.',
    card: {
      title: 'A page to buy a gift card',
      exit: 'The gift card page',
      failure: 'No amount is chosen',
      summary: 'One card with three amounts, and a single button.',
      unverified: 'How it looks on a narrow phone.',
      heading: 'Give a gift card',
      button: 'Buy',
    },
    balance: {
      title: 'Look up a balance',
      exit: 'The terminal at the till',
      failure: 'An unknown code',
      summary: 'The till asks for a code, and shows what is left on the card.',
      unverified: 'Cards in other currencies.',
      watch: ['Whether the answer is clear at a glance'],
      try: ['The code GIFT-25', 'A code that does not exist'],
      ask: 'Code: ',
      unknown: 'No card has this code.',
    },
  },
  meeting: {
    title: 'Session cache',
    questions: ['Should the session cache move to Redis?', 'You have read each other. Agree on one plan.'],
    backend: [
      '**Yes.** Each server has its own cache, so a second server means a second login.\n\n- One `GET` for each request\n- Expiry comes with `EX`',
      '## Plan\n\n1. Put the cache behind `SessionStore`.\n2. Ship it in memory, as today.\n3. Add Redis with the second server.\n\nI accept the point from ops: nothing needs it **yet**.',
    ],
    ops: [
      '**Not yet.** We run one server, at a tenth of its memory.\n\nRedis is one more thing to back up, patch and be woken by.',
      'Agreed, on two conditions:\n\n- a **managed** Redis, not our own\n- logins still work while it is down\n\nUntil then, alert when memory passes 70%.',
    ],
    security: [
      'Either is safe, if the cache holds only a **hash** of each token.\n\nToday it holds the token itself.',
      'Agreed. Hash the tokens in `SessionStore` **first**, so that they never reach Redis in the clear.',
    ],
  },
};

const zh: typeof en = {
  banner: '演示：脚本席位',
  preparing: '正在安排脚本席位…',
  farewell: '演示已清除。`seatmux doctor` 会列出你的哪些 CLI 可以入席。',
  impromptu: '我是**脚本席位**，背后没有模型，所以只会说这一句。真正的 CLI 会在这里实时显示它的工作。',
  tips: {
    task: { title: '从这里开始：可以试什么', prompt: '这个演示里可以试些什么？' },
    answer: `## 可以试什么

- \`y\` 允许命令，\`tab\` 跳到下一件需要你处理的事。
- **添加优惠券**只用一次调用：实现、检查、审查、修复、合入。
- **购物车金额取整**已就绪：\`→\` 查看差异，\`L\` 合入。
- **计算销售税**没有通过检查，按 \`F\` 发回给它的席位。
- 选中工作中的席位，可以看到所有实时窗格。\`m\` 给席位发消息。
- \`:\` 列出所有可做的事，\`c\` 发起任务。
- \`2\` 里有一场会议，回答正等你审核。
- \`3\` 里有一个团队，两道关卡只有你能通过。
- \`4\` 搜索历史，试试*令牌*。\`?\` 列出所有按键。`,
  },
  docs: {
    task: { title: '列出公开接口', prompt: '列出商店导出的接口，用于编写手册。' },
    answer: `| 导出 | 返回 |
|---|---|
| \`total(lines, discount)\` | 购物车的金额 |
| \`refresh(fetchToken)\` | 新的会话令牌 |`,
  },
  upgrade: { task: { title: '升级测试框架', prompt: '把测试迁移到 node:test。' }, start: '我先从登录测试开始。' },
  rounding: {
    task: { title: '购物车金额取整', prompt: '打折后的购物车显示 53.973。请把金额取整到分。' },
    answer: '金额现在只在打折之后取整**一次**，`test/cart.mjs` 覆盖了报告中的购物车。',
  },
  coupons: {
    task: { title: '添加优惠券', prompt: '添加优惠券，从购物车金额中减去固定数额。' },
    answer: '优惠券现在会从总额中减去面额，`test/coupon.mjs` 覆盖了这一点。',
    finding: '优惠券面额大于购物车金额时，总额会变成负数。',
    fix: '优惠券会从总额中减去面额，总额最低为**零**。',
    approval: '总额不会再是负数。',
  },
  tax: {
    task: { title: '计算销售税', prompt: '给总额加上 8% 的销售税。' },
    answer: '`withTax` 会给总额加上 8%。',
    fix: '税率写成了 8，应为 **0.08**。已修正。',
  },
  orders: {
    task: { title: '设计订单表', prompt: '根据购物车的代码设计订单表。' },
    steps: ['阅读购物车', '列出订单包含的内容', '写出表结构'],
    draft: '订单是已付款的购物车，所以要保存每一行**当时的**价格。',
    answer: '```sql\nCREATE TABLE orders (\n  id INTEGER PRIMARY KEY,\n  cents INTEGER NOT NULL\n);\n```',
  },
  login: {
    task: { title: '修复不稳定的登录', prompt: '查明登录测试为何不稳定，并修好它。' },
    cause: '两个请求遇到过期令牌时，会**各自**发起一次刷新。',
    answer: '两个请求现在共用一次刷新。\n\n**接下来**可以按 `tab`，按 `2` 看会议，或选中列表里的*从这里开始*。',
  },
  map: {
    task: { title: '梳理令牌刷新', prompt: '令牌在哪里刷新？谁调用了它？' },
    thought: '先搜索调用方，再读别的。',
    findings: `## 令牌如何刷新

1. \`src/session.mjs\` 里的 \`refresh()\` 是**唯一**获取令牌的地方。
2. 它把请求存入 \`pending\`，却从不读取。
3. \`test/login.mjs\` 同时调用它两次，如同两个标签页。

接下来我会确认测试对第二次调用的预期。`,
    answer: '测试要求两次调用只获取**一次**，所以测试没错，错在代码。',
  },
  retry: {
    task: { title: '审查重试策略', prompt: '审查刷新失败时会发生什么。' },
    findings: `## 发现

- **严重** 刷新失败后从不重试，丢一个包顾客就会被登出。
- **轻微** \`fetchToken\` 没有超时。`,
    question: '刷新失败时应当怎么做？ | 重试一次 | 登出',
    answer: '我已把它记为预期行为：',
  },
  team: {
    goal: '顾客可以互相赠送商店的余额。',
    noMistakes: '均不适用。',
    card: {
      title: '购买礼品卡的页面',
      exit: '礼品卡页面',
      failure: '没有选择金额',
      summary: '一张卡片、三档金额和一个按钮。',
      unverified: '在窄屏手机上的效果。',
      heading: '送一张礼品卡',
      button: '购买',
    },
    balance: {
      title: '查询余额',
      exit: '收银台的终端',
      failure: '卡号不存在',
      summary: '收银台询问卡号，并显示卡内余额。',
      unverified: '其他币种的卡。',
      watch: ['结果是否一目了然'],
      try: ['卡号 GIFT-25', '一个不存在的卡号'],
      ask: '卡号：',
      unknown: '没有这个卡号。',
    },
  },
  meeting: {
    title: '会话缓存',
    questions: ['会话缓存是否应当迁到 Redis？', '你们已读过彼此的回答，请商定一个方案。'],
    backend: [
      '**应当**。每台服务器各有缓存，多一台就要多登录一次。\n\n- 每个请求一次 `GET`\n- 用 `EX` 即可过期',
      '## 方案\n\n1. 把缓存放到 `SessionStore` 后面。\n2. 先照旧放在内存里。\n3. 加第二台服务器时再上 Redis。\n\n我同意 ops 的看法：**眼下**还用不着。',
    ],
    ops: [
      '**还不必**。我们只有一台服务器，内存才用了一成。\n\n多一个 Redis，就多一样要备份、打补丁和值夜的东西。',
      '同意，但有两个条件：\n\n- 用**托管**的 Redis，不自己搭\n- 它宕机时仍能登录\n\n在此之前，内存超过 70% 就告警。',
    ],
    security: [
      '只要缓存里只存令牌的**哈希**，两种做法都安全。\n\n现在存的是令牌本身。',
      '同意。**先**在 `SessionStore` 里对令牌做哈希，明文就不会进入 Redis。',
    ],
  },
};

export const wordsIn = (language: Language): typeof en => (language === 'zh' ? zh : en);
