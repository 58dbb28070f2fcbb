import { filterFor } from "../../notes/selection.js";
import { findPlace } from "../../recall/place.js";
import { withFreshShelves } from "../../search/fresh-index.js";
import { openQmd } from "../../search/qmd/open.js";
import { type SearchResult, searchNotes } from "../../search/search.js";
import { answerLines, requireText } from "../batch.js";
import type { Invocation } from "../command.js";
import { type FilterOptions, selectionOf } from "../filter-options.js";
import { resultLines } from "../note-lines.js";

interface Options extends FilterOptions {
  limit: number;
  batch?: boolean;
}

export default async function search({ context, args, options, output }: Invocation<Options>): Promise<void> {
  const query = options.batch ? "" : requireText(args, "query");
  const { project } = findPlace(context, process.cwd());
  const filter = filterFor(context, selectionOf(context, options));
  await withFreshShelves(context, "search", async (shelves) => {
    const find = (text: string): SearchResult[] =>
      searchNotes(shelves, text, {
        settings: context.settings,
        project,
        now: Date.now(),
        limit: options.limit,
        filter,
      });
    const addQmd = await openQmd(context, shelves, (problem) => output.note(problem));
    const answer = (text: string) => addQmd(find(text), text, { limit: options.limit, filter });
    if (options.batch) return answerLines("query", output, answer);
    const results = await answer(query);
    output.result(results, () => resultLines(results, query, output));
    if (results.length === 0 && !output.json) output.note("No note matches.");
  });
}
