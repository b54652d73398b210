// Cuts a client's connection just before it sends its first request with the method that CUT_AT names.
const { Socket } = require('node:net');

const { write } = Socket.prototype;
Socket.prototype.write = function (data, ...rest) {
  if (!String(data).includes(`"method":"${process.env.CUT_AT}"`)) return write.call(this, data, ...rest);
  Socket.prototype.write = write;
  process.stderr.write('The connection was cut.\n');
  this.destroy();
  return write.call(this, data, ...rest);
};
