const kept = 1000;

/** A turn's tool calls by id. Those of long ago are forgotten, so an endless turn fills no memory. */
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
