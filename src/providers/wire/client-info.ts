import manifest from '../../../package.json' with { type: 'json' };

/** How seatmux names itself in a handshake. */
export const clientInfo = { name: manifest.name, version: manifest.version };
