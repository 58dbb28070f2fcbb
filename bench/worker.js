import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dist, list } from "./support/installed-home.js";
import { longUsedHome, queueSession } from "./support/long-used-home.js";
import { median } from "./support/measure.js";

const SIZES = [
  { notes: 500, sessions: 300 },
  { notes: 5000, sessions: 3000 },
];
/** The first runs build the index and the pages, and check every note once. */
const WARM_UPS = 2;
const RUNS = 11;

/** The shell's `times` counts the worker's children too, such as git. */
export function timeWorker({ env, vault }, flags) {
  const notes = list(join(vault, "notes")).length;
  const start = performance.now();
  const args = ["-c", '"$@" && times', "-", process.execPath, ...flags, dist("worker.mjs"), vault, vault];
  const times = execFileSync("bash", args, { env, encoding: "utf8" }).trim().split("\n").at(-1);
  const ms = performance.now() - start;
  if (list(join(vault, "notes")).length !== notes + 1) throw new Error("The worker wrote no note");
  const seconds = [...times.matchAll(/(\d+)m([\d.]+)s/g)].map(([, minutes, rest]) => 60 * minutes + Number(rest));
  return { ms, cpuMs: 1000 * (seconds[0] + seconds[1]) };
}

export default async function worker({ data, load, table }) {
  const root = mkdtempSync(join(tmpdir(), "memento-bench-"));
  try {
    const modules = ["src/config/context.ts", "src/queue/jobs.ts", "src/queue/worker-process.ts"];
    const product = Object.assign({}, ...(await Promise.all(modules.map(load))));
    const homes = [];
    for (const size of SIZES) homes.push({ ...(await longUsedHome(root, size, data)), runs: [] });
    for (let run = -WARM_UPS; run < RUNS; run++) {
      for (const home of homes) {
        await queueSession(home, product);
        const timing = timeWorker(home, product.WORKER_NODE_FLAGS);
        if (run >= 0) home.runs.push(timing);
      }
    }
    const row = (measure, key) => {
      const [small, large] = homes.map(({ runs }) => median(runs.map((timing) => timing[key])));
      return {
        measure,
        "500 notes, 300 sessions": small.toFixed(0),
        "5,000 notes, 3,000 sessions": large.toFixed(0),
        ratio: (large / small).toFixed(2),
      };
    };
    table("The worker, one session (target: a ratio of 1.5)", [row("ms", "ms"), row("CPU ms", "cpuMs")]);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
