import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { isObject } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import { findOnPath } from "../llm/backend.js";
import { runInGroup } from "../processes/process-group.js";

const LONGEST_QUERY = 2000;
const HINT = "See whether `qmd status` works.";

/** Without this flag, QMD prefers a `.qmd` folder above the working one. */
export const GLOBAL_INDEX = "--index=index";

export const findQmd = ({ env }: Context): string | undefined => findOnPath(env, "qmd");

/** The result is what the program printed. `qmd` is a launcher, so a time-out has to end its whole process group. */
export async function runQmd(context: Context, command: [string, ...string[]], seconds: number): Promise<string> {
  const env = { ...context.env, NO_COLOR: "1" };
  const run = await runInGroup(context.folders, command, { env, timeoutMs: seconds * 1000 });
  if (run.timedOut) {
    throw new MementoError("qmd", `QMD did not finish in ${seconds} s`, `${HINT} If so, raise qmd_timeout_seconds.`);
  }
  if (run.exitCode === 0) return run.stdout;
  const said = redact(run.stderr);
  // Node prints the source of a crash before its message.
  const cause = /^\w*Error\b.*/m.exec(said)?.[0] ?? (said.trim() || run.summary || `exit code ${run.exitCode}`);
  throw new MementoError("qmd", `QMD failed: ${cut(oneLine(cause), 200)}`, HINT);
}

function parseList(text: string): unknown[] {
  try {
    const value: unknown = JSON.parse(text);
    if (Array.isArray(value)) return value;
  } catch {
    // The failure is reported below, without the parser's message, which quotes the text.
  }
  throw new MementoError("qmd", "QMD's answer is not a JSON list", "Upgrade QMD.");
}

/** The matches are `qmd://collection/path` addresses, best first. `qmd search` goes by keywords and loads no model. */
export async function askQmd(context: Context, qmd: string, names: string[], query: string, limit: number) {
  // QMD reads quotes as a phrase and a leading hyphen as "without", and `--force` must find what it says.
  const words = oneLine(query.slice(0, LONGEST_QUERY).replace(/["\0]/g, " ")).replace(/(^| )-+/g, "$1");
  if (words.trim() === "") return [];
  const options = [GLOBAL_INDEX, "--json", "-n", String(limit), ...names.map((name) => `--collection=${name}`)];
  const answer = await runQmd(context, [qmd, "search", ...options, "--", words], context.settings.qmd_timeout_seconds);
  return parseList(answer).flatMap((hit) => (isObject(hit) && typeof hit.file === "string" ? [hit.file] : []));
}
