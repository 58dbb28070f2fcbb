import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Context } from "../config/context.js";
import { packagePath } from "../core/package.js";
import type { TurnQuery, TurnResult } from "../recall/conversations.js";

const DEADLINE_MS = 20_000;

/** The semantic search runs in its own process, where a crash of the model's native code cannot end the server. */
export async function searchSessionsInChild(
  { env, vault }: Context,
  { text, limit, around, project }: TurnQuery,
): Promise<TurnResult[]> {
  const options = [
    `--dir=${vault}`,
    `--limit=${limit}`,
    `--context=${around}`,
    ...(project ? [`--project=${project}`] : []),
  ];
  const args = [packagePath("dist", "memento.cjs"), "search", "--sessions", "--batch", ...options];
  const running = promisify(execFile)(process.execPath, args, { env, timeout: DEADLINE_MS, maxBuffer: 2 ** 26 });
  running.child.stdin?.on("error", () => {}).end(JSON.stringify({ query: text }));
  return JSON.parse((await running).stdout);
}
