// A preload script that shifts the process's wall clock by the milliseconds in the file that CLOCK_SHIFT names.
const { readFileSync } = process.getBuiltinModule('node:fs');

const now = (
  (real) => () =>
    real() + Number(readFileSync(process.env.CLOCK_SHIFT, 'utf8'))
)(Date.now);
globalThis.Date = new Proxy(Object.assign(Date, { now }), {
  construct: (Real, values, target) => Reflect.construct(Real, values.length > 0 ? values : [now()], target),
});
