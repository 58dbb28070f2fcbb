import { leftOutRemark, withoutHiddenLinks } from "../../notes/agent-access.js";
import { searchFilterFor } from "../../notes/selection.js";
import { openQmd } from "../../qmd/open.js";
import { openFinder } from "../../recall/finder.js";
import { findPlace } from "../../recall/place.js";
import { withFreshIndexes } from "../../search/fresh-index.js";
import { answerLines, requireText } from "../batch.js";
import type { Invocation } from "../command.js";
import { type FilterOptions, selectionOf } from "../filter-options.js";
import { resultLines } from "../note-lines.js";

interface Options extends FilterOptions {
  limit: number;
  batch?: boolean;
  lexical?: boolean;
}

export default async function search({ context, args, options, output }: Invocation<Options>): Promise<void> {
  const query = options.batch ? "" : requireText(args, "query");
  const { project } = findPlace(context, process.cwd());
  const filter = searchFilterFor(context, selectionOf(context, options));
  const remark = leftOutRemark(context);
  if (remark) output.note(remark);
  await withFreshIndexes(context, "search", async (indexedVaults) => {
    const finder = await openFinder(context, indexedVaults, options, output);
    const find = (text: string) =>
      finder.search(text, {
        settings: context.settings,
        project,
        now: Date.now(),
        limit: options.limit,
        filter,
      });
    const addQmd = await openQmd(context, indexedVaults, (problem) => output.note(problem));
    const answer = async (text: string) =>
      (await addQmd(await find(text), text, { limit: options.limit, filter })).map(withoutHiddenLinks(context));
    if (options.batch) return answerLines("query", output, answer);
    const results = await answer(query);
    output.result(results, () => resultLines(results, query, output));
    if (results.length === 0 && !output.json) output.note("No note matches.");
  });
}
