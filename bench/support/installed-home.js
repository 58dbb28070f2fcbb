import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const dist = (file) => join(import.meta.dirname, "../../dist", file);
export const list = (folder) => (existsSync(folder) ? readdirSync(folder) : []);

export function installedHome(root, { program = dist("memento.cjs"), install, settings = "" } = {}) {
  const home = mkdtempSync(join(root, "home-"));
  const env = { HOME: home, PATH: `${home}/bin:${dirname(process.execPath)}:/usr/bin:/bin` };
  if (install === "--warm") {
    // The warm path is installed only where a recent Claude Code is found.
    mkdirSync(join(home, "bin"));
    writeFileSync(join(home, "bin/claude"), "#!/bin/sh\necho 2.1.358\n", { mode: 0o755 });
  }
  mkdirSync(join(home, ".config/memento-vault"), { recursive: true });
  writeFileSync(join(home, ".config/memento-vault/memento.yml"), `llm_backend: offline\n${settings}`);
  const run = (...args) => JSON.parse(execFileSync(process.execPath, [program, ...args, "--json"], { env }));
  run("install", "--yes", ...(install ? [install] : []));
  return { home, env, run, state: join(home, ".local/state/memento") };
}

/** Ends the worker that a hook has just started, so that it does not take the next run's CPU. Gives the number of jobs that it had. */
export async function endWorker(state) {
  const [worker] = list(join(state, "worker.lock"));
  const jobs = list(join(state, "queue")).length;
  if (jobs === 0) return 0;
  if (!worker) throw new Error("The hook started no worker");
  process.kill(-Number.parseInt(worker, 10), "SIGKILL");
  await sleep(100);
  rmSync(join(state, "queue"), { recursive: true });
  return jobs;
}
