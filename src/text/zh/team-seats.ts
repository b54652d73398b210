export const teamSeats = {
  'Write limits': '写入范围',
  Gates: '关卡',
  "Each may also write its own folder, the inboxes, the mistakes and the conclusions. ** is the project, less the others' folders.":
    '各部门还可以写自己的目录、各收件箱、错题集和专项结论。** 指整个项目，但不含其他部门的目录。',
  'In manual mode no write is checked: {departments}.': '人工模式下不检查写入：{departments}。',
  'only its own folder': '仅限自己的目录',
  '{may}; not {mayNot}': '{may}；禁写 {mayNot}',
  'Look: you confirm the preview of an interface before it is built.': '外观：界面在实现之前，由你确认预览。',
  'Experience: you try runnable work before it is tested.': '体验：能运行的成果在测试之前，由你先试用。',
  'Audit: every node has to pass {departments}.': '审核：每个节点都要通过 {departments}。',
  'Blind review: for a risky node, and after {number} clean audits in a row.':
    '盲审：节点有风险时，以及连续 {number} 次审核无问题后。',
  'Security: security audits every node before its release.': '安全：每个节点放行前都由 security 审核。',
  'Nobody audits security.': '没有部门审核安全。',
  'Cost: finance audits a node with a cost, and only warns.': '成本：涉及成本的节点由 finance 审核，只预警，不阻止。',
  'Decisions: scope, cost, privacy, publishing, dependencies and changes to the team wait for you.':
    '决定：范围、成本、隐私、对外发布、依赖和团队变动都等你决定。',
  'Release: only you release a node. It is then committed, and never pushed.':
    '放行：只有你能放行节点。放行后提交，从不推送。',
};
