/** What a command in the sandbox may do to files. Every path is real, and the rest of the disk is read-only. */
export interface Bounds {
  writable: string[];
  /** These stay read-only inside `writable`. One that does not exist cannot be made. */
  readOnly: string[];
  /** These cannot be read. */
  hidden: string[];
  /** These can be read although they lie inside `hidden`, as `writable` ones can. */
  shown: string[];
  unixSockets: boolean;
}
