// Kills the frozen supervisor KILL_ON_CONNECT just as this process has connected to it, which resets the connection.
const { execFileSync } = require('node:child_process');
const { subscribe, unsubscribe } = require('node:diagnostics_channel');

const { KILL_ON_CONNECT: pid, SEATMUX_HOME: cwd } = process.env;
// It ends when its own connection is reset, so by then this process's is too.
const killer = `net.connect('supervisor.sock', () => process.kill(${pid}, 'SIGKILL')).on('error', () => {}).resume()`;

subscribe('net.client.socket', function killOnce({ socket }) {
  unsubscribe('net.client.socket', killOnce);
  socket.once('connect', () => execFileSync(process.execPath, ['-e', killer], { cwd, env: {} }));
});
