import { join } from "node:path";

export const DAY = 24 * 60 * 60 * 1000;
export const YEAR = 365 * DAY;

/** The body of the preloaded script. It runs in the commands' processes. */
function shiftDate(shiftMs) {
  const now = Date.now.bind(Date);
  Date.now = () => now() + shiftMs;
  globalThis.Date = new Proxy(Date, {
    construct: (Real, args) => new Real(...(args.length > 0 ? args : [Real.now()])),
  });
}

/** Every later command of the sandbox finds its clock off by `shiftMs`. */
export function setClock(box, shiftMs) {
  const script = box.write(join(box.root, "clock.cjs"), `(${shiftDate})(${shiftMs});\n`);
  box.env.NODE_OPTIONS = `--require ${script}`;
}
