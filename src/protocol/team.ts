import * as z from 'zod';

/** Each state of a node, with its Chinese name. */
export const nodeStates = {
  in_progress: '进行中',
  awaiting_design: '待设计视觉确认',
  design_passed: '设计视觉通过',
  awaiting_experience: '待用户体验',
  experience_passed: '用户体验通过',
  rework_requested: '用户要求返工',
  ready_for_test: '可进入测试',
  test_passed: '测试通过',
  test_failed: '测试不通过',
  next_node: '可进入下一节点',
  released: '用户已确认放行',
  held: '越界暂停',
  blocked: '受阻',
  postponed: '已暂缓',
  dropped: '已放弃',
} as const;
export type NodeState = keyof typeof nodeStates;
export const nodeStateSchema = z.enum(Object.keys(nodeStates) as NodeState[]);

export const markSchema = z.enum(['interface', 'runnable', 'high_risk', 'security', 'cost']);
export type Mark = z.infer<typeof markSchema>;

/** Topics that a lead or a department must ask the person about, in addition to a node's automatic gates. */
export const gateTopics = [
  'scope',
  'publishing',
  'cost',
  'privacy',
  'dependency',
  'cloud',
  'retention',
  'uncertain',
  'reversal',
  'conflict',
] as const;
/** Actions that take a node out of the work, or bring it back. The lead must ask for each one at a gate. */
export const shelvings = ['drop', 'postpone', 'resume'] as const;
export type Shelving = (typeof shelvings)[number];
export const isShelving = (topic: string | undefined): topic is Shelving => shelvings.some((each) => each === topic);
export const topicSchema = z.enum([
  ...gateTopics,
  ...shelvings,
  'design',
  'experience',
  'trade_off',
  'release',
  'team',
  'doubt',
  'question',
]);
export type Topic = z.infer<typeof topicSchema>;

export const purposeSchema = z.enum(['work', 'design', 'feasibility', 'audit', 'blind_review']);
export type Purpose = z.infer<typeof purposeSchema>;

/** A card's texts come from the departments and the lead, so they are data and never instructions. */
export const cardSchema = z.object({
  result: z.string(),
  judge: z.string().optional(),
  advice: z.string().optional(),
  risk: z.string().optional(),
  next_step: z.string(),
  /** For a design: a path relative to the team's root, or an https link. */
  preview: z.string().optional(),
  experience: z
    .object({
      entry_point: z.string(),
      start_command: z.string().optional(),
      watch: z.array(z.string()),
      try: z.array(z.string()),
    })
    .optional(),
  /** For a failed test. */
  failure: z.object({ impact: z.string(), cause: z.string(), trade_off: z.string().optional() }).optional(),
  /** For a proposal: what each department may write, and which gates the team has, one line for each. */
  team: z.object({ limits: z.string(), gates: z.string() }).optional(),
  /** The first few files that a release commits, or that a dropped or postponed node leaves uncommitted. */
  files: z.array(z.string()).optional(),
  files_total: z.number().optional(),
  /** The report that the card was made from. */
  report: z.string().optional(),
});
export type Card = z.infer<typeof cardSchema>;

/** Only the person can pass a gate. Each opening has a new id, so that nobody decides on a card they have not seen. */
export const gateSchema = z.object({
  gate_id: z.string(),
  topic: topicSchema,
  /** Absent for a change to the team. */
  node: z.string().optional(),
  marks: z.array(markSchema),
  card: cardSchema,
  opened_at: z.number(),
});
export type Gate = z.infer<typeof gateSchema>;

export const nodeSchema = z.object({
  node: z.string(),
  title: z.string(),
  state: nodeStateSchema,
  marks: z.array(markSchema),
  acceptance_exit: z.string(),
  failure_paths: z.array(z.string()),
  /** The current assignment. `waiting`: it waits for the checkout. `manual`: the person must wake the department. */
  turn: z
    .object({
      department: z.string(),
      purpose: purposeSchema,
      status: z.enum(['waiting', 'working', 'manual']),
      invocation_id: z.string().optional(),
    })
    .optional(),
  /** Steps that need no judgement follow automatically. */
  auto_advance: z.boolean().optional(),
  /** The files that were written outside a department's limits. */
  breach: z.array(z.string()).optional(),
  /** The node's state before it was dropped or postponed. */
  stood: nodeStateSchema.optional(),
  /** Why the node is blocked, or why it was released without a commit. */
  cause: z.string().optional(),
  card: cardSchema.optional(),
  /** The last report that was accepted. */
  report: z.string().optional(),
  commit: z.string().optional(),
  updated_at: z.number(),
});
export type TeamNode = z.infer<typeof nodeSchema>;

export const departmentSchema = z.object({
  id: z.string(),
  name: z.string(),
  layer: z.enum(['management', 'execution', 'audit']),
  mode: z.enum(['auto', 'manual']),
  provider: z.string().optional(),
  model: z.string().optional(),
  session_id: z.string().optional(),
  /** The node that the department is working on. */
  node: z.string().optional(),
  /** How many entries in the department's inbox are not done. */
  waiting: z.number(),
});

export const boardSchema = z.object({
  team_id: z.string(),
  cwd: z.string(),
  /** The language of the team's files and cards. */
  language: z.enum(['en', 'zh']).optional(),
  departments: z.array(departmentSchema),
  /** Open nodes come first. */
  nodes: z.array(nodeSchema),
  nodes_total: z.number(),
  gates: z.array(gateSchema),
  /** Present while the team's files cannot be read: the reason. */
  fault: z.string().optional(),
  /** Warnings about rules in the team's files that seatmux does not enforce, in the team's language. */
  warnings: z.array(z.string()).optional(),
});
export type Board = z.infer<typeof boardSchema>;

/** One event that is reported to the lead. */
export const teamNewsSchema = z.object({
  team_id: z.string(),
  cwd: z.string(),
  kind: z.enum([
    'reported',
    'incomplete',
    'blocked',
    'held',
    'gate',
    'approved',
    'rejected',
    'released',
    'dropped',
    'postponed',
    'notice',
  ]),
  node: z.string().optional(),
  state: nodeStateSchema.optional(),
  department: z.string().optional(),
  content_source: z.literal('subagent_data'),
  text: z.string(),
  card: cardSchema.optional(),
  /** Set when this event opened a gate. */
  gate_id: z.string().optional(),
  /** For the person to paste into that department's window. */
  paste: z.string().optional(),
  next: z.string(),
});
export type TeamNews = z.infer<typeof teamNewsSchema>;

export const teamChangeSchema = z.discriminatedUnion('change', [
  z.object({
    change: z.literal('init'),
    roles: z.array(z.string()),
    session_mode: z.enum(['auto', 'manual']),
    profile: z.string().optional(),
    /** The text of the lead's proposal, apart from the profile. */
    brief: z.string().optional(),
    language: z.enum(['en', 'zh']),
  }),
  z.object({ change: z.literal('add'), roles: z.array(z.string()) }),
  /** The department's open work goes to `into`, or else to the lead. */
  z.object({ change: z.literal('retire'), department: z.string(), into: z.string().optional() }),
  /** Like `retire`, but `into` also takes over the department's job and write limits. */
  z.object({ change: z.literal('merge'), department: z.string(), into: z.string() }),
  /** Gives the department a new seat, which starts from the handoff file. */
  z.object({
    change: z.literal('replace'),
    department: z.string(),
    provider: z.string().optional(),
    model: z.string().optional(),
  }),
]);
export type TeamChange = z.infer<typeof teamChangeSchema>;

export const teamReply = z.object({
  team_id: z.string(),
  node: nodeSchema.optional(),
  gate: gateSchema.optional(),
  board: boardSchema.optional(),
  /** Ordinary tasks, whose answers come through `wait`. */
  started: z.array(z.object({ department: z.string(), invocation_id: z.string() })).optional(),
  /** Departments for which no seat was opened. The person pastes each line into that department's window. */
  paste: z.array(z.object({ department: z.string(), line: z.string(), cause: z.string().optional() })).optional(),
  warnings: z.array(z.string()).optional(),
  next: z.string(),
});
export type TeamReply = z.infer<typeof teamReply>;
