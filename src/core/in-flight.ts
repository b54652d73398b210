/** Deduplicates requests by id. A request that is resent while the original is still running shares its result. */
export class InFlight<Result> {
  private readonly results = new Map<string, Promise<Result>>();

  once(requestId: string, serve: () => Promise<Result>): Promise<Result> {
    const result = this.results.get(requestId) ?? serve().finally(() => this.results.delete(requestId));
    this.results.set(requestId, result);
    return result;
  }
}
