const kept = 1000;

/** A turn's tool calls by id. The oldest are evicted, so that a very long turn uses bounded memory. */
export class RecentCalls<Call> extends Map<string, Call> {
  override set(id: string, call: Call): this {
    super.set(id, call);
    for (const oldest of this.keys()) {
      if (this.size <= kept) break;
      this.delete(oldest);
    }
    return this;
  }
}
