import { oneLine } from "../../core/text.js";
import { findPlace } from "../../recall/place.js";
import { withFreshShelves } from "../../search/fresh-index.js";
import { type SearchResult, searchNotes } from "../../search/search.js";
import { answerLines, requireText } from "../batch.js";
import type { Invocation } from "../command.js";

interface Options {
  limit: number;
  batch?: boolean;
}

export default async function search({ context, args, options, output }: Invocation<Options>): Promise<void> {
  const query = options.batch ? "" : requireText(args, "query");
  const { project } = findPlace(context, process.cwd());
  await withFreshShelves(context, "search", async (shelves) => {
    const find = (text: string): SearchResult[] =>
      searchNotes(shelves, text, { settings: context.settings, project, now: Date.now(), limit: options.limit });
    if (options.batch) return answerLines("query", output, find);
    const results = find(query);
    output.result(results, () =>
      results.flatMap(({ title, path, vault, preview }) => [
        `${output.style("bold", title)}  ${output.style("dim", oneLine(vault ? `${vault}/${path}` : path))}`,
        preview ? `  ${preview}` : undefined,
      ]),
    );
    if (results.length === 0 && !output.json) output.note("No note matches.");
  });
}
