// Kills the frozen supervisor, whose pid is in KILL_ON_CONNECT, as soon as this process has connected to it. That
// resets the connection.
const { execFileSync } = require('node:child_process');
const { subscribe, unsubscribe } = require('node:diagnostics_channel');

const { KILL_ON_CONNECT: pid, SEATMUX_HOME: cwd } = process.env;
// The killer exits when its own connection is reset. By then this process's connection has been reset too.
const killer = `net.connect('supervisor.sock', () => process.kill(${pid}, 'SIGKILL')).on('error', () => {}).resume()`;

subscribe('net.client.socket', function killOnce({ socket }) {
  unsubscribe('net.client.socket', killOnce);
  socket.once('connect', () => execFileSync(process.execPath, ['-e', killer], { cwd, env: {} }));
});
