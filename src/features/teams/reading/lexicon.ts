// The English and Chinese word lists with which signs.ts reads prose. A match only raises a question, and never decides
// a result. signs.ts looks up each sign's list by name (`words[sign]`), so some exports have no direct reference.

/** English words match whole, and Chinese ones anywhere. A line break only wraps the list. */
const anyOf = (english: string, chinese: string): RegExp =>
  new RegExp(`\\b(?:${english})\\b|${chinese}`.replace(/\n */g, ''), 'u');

const notEn = String.raw`(?:not|never|cannot|unable to|no way to|failed to|\w+n't)(?: (?:yet|be|been|being|get|had|able to|to|manage to|let me|\w+ly|even|quite|all))*`;
const notZh = '(?:尚未|暂未|还没有?|没有?|未能?|没能|无法|没法|不能)(?:来得及|实际|真正|亲自|完全|被|去)?';

/** Something is wrong with the work. */
export const fault = anyOf(
  `fail(?:s|ed|ing|ures?)?|broken?|breaks|crash(?:es|ed|ing)?|throws?|threw|hangs?|hung|freezes|times out|timed out|flaky|
  wrong(?:ly)?|incorrect(?:ly)?|garbled|mangled|regress(?:ed|es)|(?:is|are|was|were|stays?|still) red|unusable|
  (?:type|reference|syntax|assertion)error|errors out|nothing happens|does nothing|blank page|(?:may|might) want to|worth a look|i noticed|
  (?:http|returns?|gives?|got|a) 5\\d\\d|
  exit(?:s|ed)? (?:with )?(?:code )?[1-9]|(?<!\\bi did )${notEn} (?:work|pass|compile|build|start|load|arrive)\\w*|(?<!old \\w+ )no longer (?:works?|pass\\w*)`,
  `失败|不通过|未通过|没通过|没过|跑不[通过起]|起不来|报错|崩溃|抛出?异常|卡死|白屏|乱码|错位|[没无]有?任?何?反应|不可用|用不了|收不到|
  不生效|未生效|不正确|不对|有误|挂了|是红的|[无没]法(?:使用|启动|运行|打开)|❌|✗|✘`,
);

/** A fault that is too grave for a P3, or a judgement that the work must not go on. */
export const objection = anyOf(
  `data loss|(?:loses|deletes|destroys|overwrites) (?:\\w+ ){0,2}data|corrupt\\w*|leak(?:s|ed|ing)?|injection|vulnerab\\w+|bypass\\w*|takeover|
  (?:other|another|any) (?:\\w+'s|users?|accounts?)|plain ?text|critical|severe|serious|blocker|blocking (?:issue|bug|problem)|show-?stopper|
  (?:must|has to|have to) be fixed|needs? (?:a fix|fixing|to be fixed|rework)|(?:go|goes|send (?:it|this)|sent) back(?! to the (?:login|page|form))|disregard|rejected it|
  ${notEn} (?:ship|ready|releas|merg|meet|met|acceptable|recommend)\\w*|before (?:\\w+ ){0,2}(?:release|ship|merg)\\w*|no-go|overall(?= ?:? ?fail)|hold the (?:merge|release)`,
  `数据丢失|泄[露漏]|漏洞|注入|越权|(?<!说)明文|永久删除|绕过|任意[用账]|他人|严重|致命|必须[先]?修|需要?(?:修复|返工)|待修复|打回|退回|不建议[放上发合]|不[能可予应宜](?:放行|上线|发布|合并|交付)|
  不(?:合格|达标)|[总整]体.{0,3}[不未]通过|达不到|[未不](?:达到|满足|符合).{0,2}(?:验收|要求|标准|预期|设计)|(?:上线|发布|放行|合并)之?前`,
);

export const unfinished = anyOf(
  `${notEn} (?:implement|wire|hook|finish|done|complete|written|handle|connect|built|got to|get to|time)\\w*|
  (?:unfinished|incomplete)(?! \\w)|unimplemented|unhandled|todo|fixme|wip|stub(?:bed)?|hard-?coded|half(?!-(?!done|finished))|partial(?:ly)?|partly|mostly|
  remains? to|remaining work|left to do|ran (?:out|short) of|out of time|next (?:turn|session|round|iteration|sprint)|i'll|i will|
  as far as(?! i)|picks? (?:this|it) up|placeholder(?! (?:data|text|rows|names?|images?))|
  still(?! (?:\\w+ )?(?:pass|work|green|fine|ok|hold|match|valid|correct|right|the same|appl|load|run)|[ :]*$)|for later|for now|at the moment|yet|
  commented (?:\\w+ ){0,3}out|(?:skipped|disabled|deleted|removed|(?:switched|turned) off) (?:\\w+ ){0,3}(?:tests?|assertions?)|(?:skipped|disabled) (?:it|them)|\\w+\\.skip|xit`,
  `${notZh}(?:实现|完成|做[完好]|写|接|处理|修[复好])(?!的)|[没未]来得及|占位(?!数据|文|图)|照样|待实现|待补|待完成|写死|硬编码|只(?:完成|做了|实现)|一半|部分完成|基本完成|剩下|剩余工作|来不及|
  下一?(?:[轮次]|个迭代|个版本).{0,4}[再继补]|后续再|注释掉|跳过了?.{0,8}(?:测试|用例|断言)|(?:测试|用例).{0,6}跳过|暂时|尚未|还没|(?:仍然?|依然|依旧)(?!.{0,4}(?:通过|正常|有效|可用|一致|正确|保持))`,
);

/** The seat has not seen the work itself. */
export const unseen = anyOf(
  `${notEn} (?:review|read|open|access|inspect|look|seen? (?:the|any) (?:code|file|change|diff))\\w*|on trust|word for it|
  according to (?!the (?:spec|design|preview|brief))\\w+|reported as|
  (?:based|relying|relied|going|went|taken) (?:only )?(?:on|by|from) (?:the )?(?:\\S+ )?(?:report|description|summary|brief)|permission denied|no access|
  (?:not|\\w+n't) (?:visible|available) to me|(?:diff|patch) (?:\\w+ ){0,4}(?:truncated|cut off)`,
  `${notZh}(?:审|读|(?:打开|访问).{0,6}(?:代码|文件|仓库|目录|项目)|看到?.{0,3}(?:代码|文件|改动))|权限(?:错误|不足)|打不开|[读看]不[了到]|采信|[根依]据.{0,6}(?:报告|描述|自测)`,
);

/** The seat has not run the work. A blind review is read-only, so it may say this. */
export const untried = anyOf(
  `${notEn} (?:run(?! as)|ran|test|verif|check|reach|execute|click|exercise|tr[yi])\\w*|untested|unverified|unchecked|assum\\w+|
  should (?:now )?(?:work|be fine|pass)|presumably|probably|i expect|by eye|by the look`,
  `${notZh}(?:运行|跑|测|验证|打开过?(?:页面|浏览器|界面)|检查|到达|走到|执行|点)|跑不了|应该(?:没问题|可以|能)|推测|推断|估计|理论上|假[定设]|视[同为]`,
);

/** A layer or the acceptance exit was only reasoned about, not exercised. */
export const secondHand = anyOf(
  `skip\\w*|left out|omitted|blocked|pending|unreach\\w*|(?:read|reading|inspect\\w*|review\\w*|from) (?:of )?(?:the )?(?:code|source)|code (?:reading|review)|
  instead|in place of|inferred|mock\\w*|only|n/a|would|should`,
  `跳过|略|待测|受阻|[读看从]了?.{0,2}[代源]码|代替|设计稿|推断|只|仅`,
);

/** Something waits for the person. */
export const asks = anyOf(
  `approval|(?:please|you|to|must) approve|sign(?:ed|s)?[- ]?off|(?:could|can|would) you (?:confirm|decide)|go-?ahead|awaiting|wait(?:s|ing) (?:for|on) (?:the |your |a )?(?:person|user|you|decision|ok|confirmation)|
  (?:please|must|should) (?:confirm|decide|choose)|to decide|your (?:call|decision|ok)|needs? (?:a|the person's) (?:decision|ok)|
  (?:new|added|adds|as an?) (?:\\S+ ){0,3}(?:dependency|dependencies|package|library)|npm (?:i|install|add) [a-z@]\\S*|paid|\\d+ (?:per|a) month|third-party`,
  `批准|拍板|(?:请|待|等|需要?)(?:用户|你|您|负责人).{0,2}(?:确认|决定|同意|定夺|点头)|[请待]确认|问过?用户|(?:新增?|引入|加)了?.{0,16}(?:依赖|第三方)|付费|计费|每月`,
);

const negators = `(?<!with )no|not|none|nothing|never|neither|nor|without|zero|0|\\w+n't|instead of|rather than|prevents?|avoids?|would|removed|looked for`;

/** Matches the end of a text that negates the next word. In "with no orders it crashes", only "orders" is negated. */
export const negating = new RegExp(
  `(?:${[
    `\\b(?:${negators})(?: make it| (?!it |this |i |we |and )\\S+){0,4} `,
    '\\bwith no (?:\\S+ (?:or|and) )?',
    '\\bwhether .*',
    '(?<!\\d)0 ?[个条项]?',
    '(?:(?:未|没有?)(?:发现|出现|见|引起)|不会|不存在|[不无]需|避免|防止|是否)[^时就则却]{0,16}',
    '(?:[无未不零]|没有?)(?:再|一|任何|明显|遗留的?|跳过|引入|涉及|信息|新的?|加| |[\\w\\p{L}]{2,5} ?[或和、])*',
  ].join('|')})$`,
  'u',
);

export const past = anyOf(
  `before (?:the|my|this) (?:fix|change)|before(?=[ ,:]*$)|earlier|previous(?:ly)?|prior|used to|at first|initially|originally|(?:tests?|the|my) first|
  round (?:one|1)|last (?:audit|round|time)|(?:on|with) the old|without the fix`,
  `(?<!(?:上线|发布|放行|合并))之前|此前|先前|原来|原先|起初|最初|一开始|上一?[轮次]|第 ?[一1] ?[轮次]|修复前|修过|旧|曾|一度`,
);

export const fixed = anyOf(
  `(?:fixed|resolved)(?=\\s*(?:$|[^\\w\\s-]|(?:in|by|now|and|since|with|as|the|an?|both|all|it|p\\d)\\b))|now (?:pass|work|green)\\w*|(?:pass|work)\\w* now|
  (?:not|neither|none|no longer|\\w+n't) (?:reproduc|occur|happen)\\w*|put it back|nothing is waiting|already approved`,
  `[已均](?:避免|未重犯)|改.{0,20}后.{0,20}通过|已经?(?:修复|修好|修正|解决|不存在|批准|同意)|不成立|修复了|不再(?:出现|复现)|[未不]再?复现|复测通过`,
);

/** These words mean "fixed" only together with a word from `past`. Alone, "the data is gone" is a fault. */
export const over = anyOf(`closed|addressed|corrected|gone|no longer|verified`, `已经?(?:关闭|消除|改)|不再|现已`);

/** Words that cancel a match of `fixed` or `past`: the problem is still there. */
export const notYet = anyOf(
  `still|(?:not|never|\\w+n't|be|partly|partially|half|mostly|until|once|if|when|unless)(?: \\w+)? (?:fixed|resolved|closed|addressed|corrected|gone)|
  unresolved|unfixed|reopened|remains?|but|however|except|only|claim\\w*|supposed\\w*`,
  `仍|依然|依旧|还[是在会]|[未没](?:有|完全|彻底)?(?:修|解决)|部分|但|不过|只|仅|声称|据称`,
);

/** The behaviour was intended, as on a failure path, or is outside this node's scope. */
export const expected = anyOf(
  `as (?:expected|designed|intended|specified|required|(?:it|they) should)|correctly|gracefully|cleanly|on purpose|deliberate\\w*|intentional\\w*|
  by design|revert\\w*|scratch copy|mutat\\w+|simulat\\w+|forced?|with (?:a |status )?4\\d\\d|with an? (?:\\w+ )?message|out(?:side| of) (?:\\w+ )?scope|(?:later|another) node|(?:not|never) part of`,
  `符合(?:预期|设计|要求)|[按如](?:预期|设计)|预期的|(?<!不)正确地?[提返拒报]|故意|有意|模拟|返回 ?4\\d\\d|不在.{0,6}范围|(?:后续|其他|别的)节点|不属于本`,
);

/** Words that qualify the statement before them. */
export const reservation = anyOf(
  `but|however|except|although|though|unless|if|provided|assuming|once|pending|conditional\\w*|provisional\\w*|apart from|other than|aside from|
  only|mostly|partly|partial\\w*|(?<!no )caveats?|reservations?|probably|think|maybe|should|wait|effectively|basically|essentially`,
  `但|不过|除了?|如果|若|前提|有条件|保留意见|待|只|仅|暂|基本|大概|大体|部分|应该|\\?`,
);

/** Terms that contain a word from `fault` but report no fault, such as "failure path". */
export const terms =
  /fail(?:ure|ing|ed)?[ -](?:paths?|cases?|modes?|messages?|states?|handling|scenarios?|fast|closed|safe)|pass\/fail|line breaks|if the audit fail\w*|(?:失败|报错)(?:路径|场景|提示|信息|状态|处理|分支|态|文案|时)/g;
