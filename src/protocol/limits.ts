const KiB = 1024;
const MiB = 1024 * KiB;

export const limits = {
  briefBytes: 4 * MiB,
  /** The size of a held message, which waits for a seat's task to end. */
  heldBytes: 128 * KiB,
  answerBytes: 16 * MiB,
  lineBytes: 32 * MiB,
  jsonDepth: 100,
  /** JSON values in one line from a seat (`lineValues`), and in one line from a host (`requestValues`). */
  lineValues: 500_000,
  requestValues: 20_000,
  transcriptBytes: 8 * MiB,
  /** How much of a transcript's end a viewer is given. */
  snapshotBytes: 256 * KiB,
  replyBytes: 40_000,
  /** Codex truncates a tool's output at 12 KB when it does not recognise the model's name. */
  codexReplyBytes: 10_000,
  /** Grok and Pi truncate a tool's output at 20 KB. */
  shortReplyBytes: 19_000,
  diffBytes: 16 * MiB,
  images: 20,
  /** The size of one image. In base64, this is the 5 MiB that Anthropic's API accepts. */
  imageBytes: 3.75 * MiB,
  /** The total size of one brief's images. A CLI may echo them all in one line. */
  allImagesBytes: 15 * MiB,
  schemaBytes: 64 * KiB,
  /** The time allowed to check a schema, or to validate an answer against it. */
  schemaSeconds: 5,
  /** The size of an answer that is validated against a schema. */
  dataBytes: MiB,
  dataDepth: 64,
  /** Of all the settings files of a CLI that the supervisor reads for one launch. */
  cliSettingsBytes: 256 * KiB,
  /** The prompts that one seat may have open at once. */
  openPrompts: 100,
  attempts: 10,
  /** The entries in `best_of`, and in `fallback`. */
  candidates: 8,
  members: 16,
  ids: 256,
  forwards: 20,
  queuedTasks: 1000,
  waitSeconds: 1500,
  /** A long timer is checked against the clock at least this often, so that a laptop's sleep does not delay it. */
  longestTimerMs: 60_000,
  titleColumns: 48,
  roleCharacters: 40,
} as const;
