import { describeError, MementoError } from "../../core/errors.js";
import { readableStamp } from "../../core/time.js";
import { startOf } from "../../notes/selection.js";
import { searchSessions, type TurnResult } from "../../recall/conversations.js";
import { openEmbedder } from "../../semantic/embedder.js";
import { projectOfNote } from "../../vault/project.js";
import { answerLines, requireText } from "../batch.js";
import type { Invocation } from "../command.js";
import { type FilterOptions, selectionOf } from "../filter-options.js";
import { highlighter } from "../note-lines.js";
import type { Output } from "../output.js";

interface Options extends FilterOptions {
  limit: number;
  context?: number;
  batch?: boolean;
  lexical?: boolean;
}

function resultLines(results: TurnResult[], query: string, output: Output): string[] {
  const highlight = highlighter(query, output);
  return results.flatMap(({ session_id, project, date, turn, excerpt, turns }, place) => [
    ...(place > 0 ? [""] : []),
    `${output.style("bold", `${readableStamp(date)}  ${project}`)}  ${output.style("cyan", `session ${session_id}`)}`,
    ...turns.flatMap(({ turn: number, summary }) => {
      const line = `${String(number).padStart(3)}  ${summary}`;
      return number === turn
        ? [`▶${highlight(line)}`, `      ${highlight(excerpt)}`]
        : [` ${output.style("dim", line)}`];
    }),
  ]);
}

export default async function searchPastSessions({
  context,
  args,
  options,
  output,
}: Invocation<Options>): Promise<void> {
  const forNotes = (["tag", "folder", "type", "source"] as const).find((name) => options[name]);
  if (forNotes)
    throw new MementoError("bad-input", `Sessions have no ${forNotes}`, "Narrow them with --project or --since.");
  if (options.archived) throw new MementoError("bad-input", "Only notes are archived", "Leave out --archived.");
  const { project, since } = selectionOf(context, options);
  const narrowing = {
    project: project && projectOfNote(context, project),
    since: since ? startOf(since, Date.now()) : undefined,
  };
  const fallBack = (error: unknown): undefined => void output.note(`Searching by words alone: ${describeError(error)}`);
  const embedder = options.lexical ? undefined : await openEmbedder(context).catch(fallBack);
  // A batch waits for a failing server only once.
  let searched = context;
  const leaveServer = (line: string): void => {
    output.note(line);
    searched = { ...context, settings: { ...context.settings, search_backend: "local" } };
  };
  const find = (text: string): Promise<TurnResult[]> =>
    searchSessions(
      searched,
      { text, limit: options.limit, around: options.context ?? 1, ...narrowing },
      embedder,
      leaveServer,
    );
  if (options.batch) return answerLines("query", output, find);
  const query = requireText(args, "query");
  const results = await find(query);
  output.result(results, () => resultLines(results, query, output));
  const why = context.settings.conversation_archive ? "" : " conversation_archive is off, so new ones are not kept.";
  if (results.length === 0 && !output.json) output.note(`No session matches.${why}`);
}
