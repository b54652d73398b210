/** A host and its port as `sandbox.hosts` spells them. */
export function hostEntry(host: string, port?: number): string {
  const name = (host.includes(':') && !host.startsWith('[') ? `[${host}]` : host).toLowerCase().replace(/\.$/, '');
  return port === undefined ? name : `${name}:${port}`;
}

/** Whether an entry of `sandbox.hosts` allows a connection. `*.example.com` does not cover `example.com` itself. */
export function coversHost(entry: string, host: string, port: number | undefined): boolean {
  const [, pattern = '', onlyPort] = /^(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  const isHost = pattern.startsWith('*.') ? hostEntry(host).endsWith(pattern.slice(1)) : hostEntry(host) === pattern;
  return isHost && (onlyPort === undefined || Number(onlyPort) === port);
}
