import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { MEMENTO } from "./recall-answers.js";

/** A hook may start the worker, which must not slow down the next measurement. */
export async function workerGone(home) {
  const lock = join(home, ".local/state/memento/worker.lock");
  while (statSync(lock, { throwIfNoEntry: false }) && readdirSync(lock).length > 0) await sleep(10);
}

/** Known only on Linux. */
export function peakMegabytes(pid) {
  const status = process.platform === "linux" ? readFileSync(`/proc/${pid}/status`, "utf8") : "";
  return status && Math.round(/VmHWM:\s*(\d+)/.exec(status)[1] / 1024);
}

/** Runs `memento mcp`, to time whole round trips to it as Claude Code makes them. */
export async function startServer(home, project) {
  const server = spawn(process.execPath, [MEMENTO, "mcp"], { env: { HOME: home }, cwd: project });
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  let id = 0;
  async function request(method, params) {
    const start = performance.now();
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    await replies.next();
    return performance.now() - start;
  }
  await request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  return {
    pid: server.pid,
    async timePrompt(prompt) {
      const input = { prompt, session_id: crypto.randomUUID(), cwd: project };
      const ms = await request("tools/call", { name: "memento_hook", arguments: input });
      await workerGone(home);
      return ms;
    },
    stop() {
      server.stdin.end();
      return once(server, "exit");
    },
  };
}
