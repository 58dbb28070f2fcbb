// Preloaded into hooks and workers: at the FAULT_STEP-th change to the disk, the process is killed or the disk is full.
// With FAULT_ONCE_GONE, it is the first change after that file has gone.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const { FAULT_STEP, FAULT_ONCE_GONE, FAULT_IN, FAULT_KIND, FAULT_LOG } = process.env;
const { writeFileSync } = fs;
let steps = 0;
const isDue = () => (FAULT_ONCE_GONE ? !fs.existsSync(FAULT_ONCE_GONE) : ++steps >= Number(FAULT_STEP));

function strike(name, args, call) {
  if (steps === Number(FAULT_STEP)) writeFileSync(FAULT_LOG, `${FAULT_IN} ${name}\n`, { flag: "a" });
  if (name === "writeFileSync") call(args[0], args[1].slice(0, args[1].length / 2), args[2]);
  if (FAULT_KIND === "kill") process.kill(process.pid, "SIGKILL");
  throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
}

if (process.argv[1]?.includes(FAULT_IN)) {
  const changes =
    FAULT_KIND === "kill"
      ? ["writeFileSync", "renameSync", "unlinkSync", "mkdirSync", "rmSync", "fsyncSync"]
      : ["writeFileSync"];
  for (const name of changes) {
    const call = fs[name];
    fs[name] = (...args) => (isDue() ? strike(name, args, call) : call(...args));
  }
  syncBuiltinESMExports();
}
