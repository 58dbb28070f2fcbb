import { MAX_ITEMS } from "../../agents/outcome/check.js";
import { isRunByAgent } from "../../config/context.js";
import { decodeText } from "../../core/decode.js";
import { MementoError } from "../../core/errors.js";
import { isObject } from "../../core/files.js";
import { readAll } from "../../core/stdin.js";
import { saveOpenWork } from "../../notes/open-work.js";
import { saveDrafts } from "../../notes/save-drafts.js";
import { saveOutcome } from "../../triage/saved-outcome.js";
import { isTypedRule, mayAgentAmend } from "../../triage/typed-rules.js";
import type { Invocation } from "../command.js";

const SHAPE = 'Pipe in {"notes": [{"title": "…", "body": "…"}]}.';

async function readInput(): Promise<Record<string, unknown> & { notes: unknown[] }> {
  const text = process.stdin.isTTY ? "" : decodeText(await readAll(process.stdin));
  if (text.trim() === "") throw new MementoError("bad-input", "There are no drafts on standard input", SHAPE);
  let input: unknown;
  try {
    input = JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes a cut piece of the input, which could be half a secret.
    const position = /position \d+/.exec((error as Error).message)?.[0];
    throw new MementoError(
      "bad-input",
      `Standard input is not valid JSON${position ? ` (at ${position})` : ""}`,
      SHAPE,
      error,
    );
  }
  const { summary = null, open = null, notes = (summary ?? open) === null ? null : [] } = isObject(input) ? input : {};
  if (!Array.isArray(notes)) throw new MementoError("bad-input", "Standard input has no list of notes", SHAPE);
  if (summary !== null && typeof summary !== "string")
    throw new MementoError("bad-input", "`summary` is not a text", "Give one sentence. Nothing was saved.");
  if (
    open !== null &&
    !(Array.isArray(open) && open.length <= MAX_ITEMS && open.every((item) => typeof item === "string"))
  )
    throw new MementoError("bad-input", `\`open\` is not a list of up to ${MAX_ITEMS} texts`, "Nothing was saved.");
  return { summary, open, notes };
}

interface Options {
  session?: string;
  project?: string;
  global?: boolean;
  openWork?: boolean;
}

export default async function save({ context, options, output }: Invocation<Options>): Promise<void> {
  const input = await readInput();
  const proposals = input.notes;
  const author = { folder: context.env.CLAUDE_PROJECT_DIR || process.cwd(), byAgent: isRunByAgent(context) };
  if ((options.openWork || options.global) && (input.summary || (input.open as string[] | null)?.length))
    throw new MementoError(
      "bad-input",
      `\`summary\` and \`open\` do not go with ${options.global ? "--global" : "--open-work"}`,
      "Save them without it. Nothing was saved.",
    );
  const sessionId = options.session || context.env.CLAUDE_CODE_SESSION_ID || context.env.CODEX_SESSION_ID;
  if (options.openWork) {
    const { path, replaced, commitProblem } = await saveOpenWork(context, proposals, { ...author, sessionId });
    output.result({ notes: path ? [path] : [], existing: [], rejected: [], replaced }, () => [
      path ? `Saved ${path}` : "No work is open here now.",
    ]);
    if (commitProblem) output.note(commitProblem);
    return;
  }
  const { saved, rejected, warnings } = await saveDrafts(context, proposals, {
    ...author,
    project: options.global ? null : options.project,
    sessionId,
    isPersonsRule: (draft) => isTypedRule(context, sessionId, draft),
    mayAmend: (note, draft) => mayAgentAmend(context, sessionId, note, draft),
  });
  const pathsOf = (created: boolean): string[] =>
    saved.filter((note) => note.created === created && !note.amended).map((note) => note.path);
  const origin = { folder: author.folder, project: options.project, sessionId, notes: saved.map(({ path }) => path) };
  const { log, open, warning: problem } = options.global ? {} : await saveOutcome(context, input, origin);
  output.result(
    {
      notes: pathsOf(true),
      existing: pathsOf(false),
      amended: saved.filter((note) => note.amended).map((note) => note.path),
      rejected,
      log,
      open,
    },
    () => [
      ...saved.map(
        ({ path, created, amended }) => `${created ? "Saved" : amended ? "Amended" : "Already there:"} ${path}`,
      ),
      ...(log ? [`Logged in ${log}`] : []),
      ...(open ? [`Saved ${open}`] : []),
    ],
  );
  for (const warning of new Set([...warnings, ...(problem ? [problem] : [])])) output.note(warning);
  for (const { draft, problem } of rejected)
    output.fail(`Draft ${draft} was not saved: ${problem}. Correct it and send it again.`);
}
