import { spawnSync } from "node:child_process";

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Wall time of a whole process, in milliseconds. Its environment is only `options.env`. */
export function timeProcess(command, args, options = {}) {
  const start = performance.now();
  const { status, stderr } = spawnSync(command, args, { env: {}, maxBuffer: 2 ** 28, ...options });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${status}: ${stderr}`);
  return performance.now() - start;
}

/** Alternates `timeOnce`, which returns milliseconds, with `node -e 0`, so that both meet the same load. */
export async function againstBareNode(timeOnce, runs = 21) {
  const [bare, ours] = [[], []];
  for (let run = 0; run < runs; run++) {
    bare.push(timeProcess(process.execPath, ["-e", "0"]));
    ours.push(await timeOnce(run));
  }
  return {
    "median ms": median(ours).toFixed(1),
    "node -e 0": median(bare).toFixed(1),
    ratio: (median(ours) / median(bare)).toFixed(2),
  };
}

const REPORT_PEAK = 'process.on("exit",()=>console.error("peak-kb="+process.resourceUsage().maxRSS))';

/** Runs Node on `args`, and gives its wall time and peak resident memory. */
export function profileNode(args, options = {}) {
  const start = performance.now();
  const probe = `data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`;
  const run = spawnSync(process.execPath, ["--import", probe, ...args], {
    env: {},
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
  });
  if (run.status !== 0) throw new Error(`${args.join(" ")} exited with ${run.status}: ${run.stderr}`);
  return {
    ms: performance.now() - start,
    megabytes: Math.round(/peak-kb=(\d+)/.exec(run.stderr)[1] / 1024),
    stdout: run.stdout,
  };
}
