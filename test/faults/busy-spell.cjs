// Blocks this process's event loop for as long as the file that BUSY_WHILE names exists.
const { existsSync, writeFileSync } = require('node:fs');

const file = process.env.BUSY_WHILE;
delete process.env.BUSY_WHILE;
if (file) {
  setInterval(() => {
    if (existsSync(file)) writeFileSync(file, 'busy');
    while (existsSync(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  }, 50).unref();
}
