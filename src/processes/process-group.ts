import { existsSync } from "node:fs";
import { execa } from "execa";
import { withoutDatabaseUrl } from "../config/database-url.js";
import type { Environment, Folders } from "../config/folders.js";
import { modelFolder } from "../config/off-switches.js";
import { makePrivateFolder } from "../core/files.js";
import { endGroup, forgetGroup, rememberGroup } from "./orphan-groups.js";

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface Run {
  stdout: string;
  stderr: string;
  exitCode?: number;
  timedOut: boolean;
  /** This says why the program could not start, or how it ended. */
  summary?: string;
}

interface RunOptions {
  env: Environment;
  input?: string;
  timeoutMs: number;
  /** A query calls no model, so nothing is written for it: `status` must work in a home that is read-only. */
  isQuery?: boolean;
}

/** The program runs in an empty folder and its own process group, which ends with it, on a time-out, or with us. */
export async function runInGroup(
  folders: Folders,
  [program, ...args]: [string, ...string[]],
  { env, input = "", timeoutMs, isQuery }: RunOptions,
): Promise<Run> {
  if (!isQuery) makePrivateFolder(modelFolder(folders));
  const cwd = existsSync(modelFolder(folders)) ? modelFolder(folders) : "/";
  const child = execa(program, args, {
    cwd,
    env: withoutDatabaseUrl(env),
    extendEnv: false,
    input,
    detached: true,
    reject: false,
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  const { pid } = child;
  const end = (): void => endGroup(pid);
  const endAndDie = (signal: NodeJS.Signals): void => {
    end();
    process.kill(process.pid, signal);
  };
  let timedOut = false;
  const timer = setTimeout(
    () => {
      timedOut = true;
      end();
      // A descendant that left the group could still hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    },
    Math.min(timeoutMs, 2 ** 31 - 1),
  );
  child.once("exit", end);
  for (const signal of ENDING_SIGNALS) process.once(signal, endAndDie);
  try {
    if (pid && !isQuery) rememberGroup(folders, pid);
    const { stdout, stderr, exitCode, code, signal } = await child;
    return { stdout: stdout ?? "", stderr: stderr ?? "", exitCode, timedOut, summary: code ?? signal };
  } catch (error) {
    end();
    throw error;
  } finally {
    clearTimeout(timer);
    for (const signal of ENDING_SIGNALS) process.off(signal, endAndDie);
    if (pid && !isQuery) forgetGroup(folders, pid);
  }
}
