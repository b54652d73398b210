const KiB = 1024;
const MiB = 1024 * KiB;

export const limits = {
  briefBytes: 4 * MiB,
  /** Of a message that waits for a seat's task to end. */
  heldBytes: 128 * KiB,
  answerBytes: 16 * MiB,
  lineBytes: 32 * MiB,
  jsonDepth: 100,
  /** In one line from a seat, and in one from a host. */
  lineValues: 500_000,
  requestValues: 20_000,
  transcriptBytes: 8 * MiB,
  /** How much of a transcript's end a viewer is given. */
  snapshotBytes: 256 * KiB,
  replyBytes: 40_000,
  /** Codex cuts a tool's output at 12 KB under a model name that it does not know. */
  codexReplyBytes: 10_000,
  /** Grok and Pi cut a tool's output at 20 KB. */
  shortReplyBytes: 19_000,
  diffBytes: 16 * MiB,
  images: 20,
  /** Of one image. In base64 that is the 5 MiB that Anthropic's API takes. */
  imageBytes: 3.75 * MiB,
  /** Of the images of one brief. A CLI may echo them all in one line. */
  allImagesBytes: 15 * MiB,
  schemaBytes: 64 * KiB,
  /** To examine a schema, or to validate an answer against it. */
  schemaSeconds: 5,
  /** Of an answer to a schema. */
  dataBytes: MiB,
  dataDepth: 64,
  /** That one seat may have waiting at once. */
  openPrompts: 100,
  attempts: 10,
  /** In `best_of`, and in `fallback`. */
  candidates: 8,
  members: 16,
  ids: 256,
  forwards: 20,
  queuedTasks: 1000,
  waitSeconds: 1500,
  titleColumns: 48,
  roleCharacters: 40,
} as const;
