import type { Context } from "../config/context.js";
import { describeError } from "../core/errors.js";
import { withExcerpts } from "../postgres/candidate-index.js";
import type { Inquiry } from "../postgres/fetch-candidates.js";
import { catchUp, inquire } from "../postgres/query-server.js";
import { publicQuery } from "../postgres/redact-query.js";
import { isServerUnused, NOTHING_SHARED } from "../postgres/settings.js";
import type { Shelf } from "../search/indexed-vaults.js";
import { type SearchOptions, searchRankOptions } from "../search/search.js";
import type { Finder, LocalFinder } from "./local-finder.js";
import { type PromptRequest, promptRankOptions } from "./notes-for-prompt.js";
import { hasRelatedProjects } from "./place.js";
import { essenceOf, whySkipped } from "./prompt-text.js";

export const searchInquiry = (text: string, options: SearchOptions): Inquiry => ({
  purpose: "search",
  text: publicQuery(text),
  optionsFor: () => searchRankOptions(options),
});

export const promptInquiry = (context: Context, request: PromptRequest): Inquiry => ({
  purpose: "recall",
  text: essenceOf(publicQuery(request.prompt)),
  project: hasRelatedProjects(request.place) ? undefined : request.place.project,
  optionsFor: (shelf) => promptRankOptions(context, shelf, request),
});

/** Has PostgreSQL find the notes of the shared vaults, and `local` rank them. Once the server fails, `local` answers alone. */
export async function finderOnServer(
  context: Context,
  shelves: Shelf[],
  local: LocalFinder,
  { isPatient, note }: { isPatient: boolean; note(line: string): void },
): Promise<Finder> {
  const said = new Set<string>();
  const sayOnce = (line: string): void => {
    if (!said.has(line)) note(line);
    said.add(line);
  };
  let hasFailed = false;
  const fallBack = (error: unknown): undefined => {
    hasFailed = true;
    sayOnce(`Only the local index was searched. ${describeError(error)}`);
  };
  await catchUp(context, shelves, isPatient, sayOnce).catch(fallBack);
  if (!hasFailed && isServerUnused(context)) sayOnce(NOTHING_SHARED);

  async function answer<T>(inquiry: Inquiry, rank: (shelves: Shelf[]) => T | Promise<T>): Promise<T> {
    if (hasFailed) return rank(shelves);
    const vector = await local.vectorOf(inquiry.text);
    const findings = await inquire(context, shelves, { ...inquiry, vector }).catch(fallBack);
    for (const name of findings?.unknown ?? []) sayOnce(`PostgreSQL has no vault "${name}". See \`memento doctor\`.`);
    // Whatever stopped an upload has been said.
    if (findings?.behind.length && said.size === 0)
      sayOnce(`The local index answers for "${findings.behind.join('", "')}" until its upload is done.`);
    return withExcerpts(context, shelves, findings?.excerpts ?? [], rank);
  }
  return {
    search: (text, options) => answer(searchInquiry(text, options), (on) => local.search(text, options, on)),
    recall: (request) =>
      whySkipped(request.prompt)
        ? local.recall(request, shelves)
        : answer(promptInquiry(context, request), (on) => local.recall(request, on)),
  };
}
