import type { Context } from "../config/context.js";
import { describeError } from "../core/errors.js";
import { withServerCandidates } from "../postgres/candidate-index.js";
import type { ServerQuery } from "../postgres/fetch-candidates.js";
import { catchUp, queryServer } from "../postgres/query-server.js";
import { redactQuery } from "../postgres/redact-query.js";
import { isServerUnused, NOTHING_SHARED } from "../postgres/settings.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { type SearchOptions, searchRankOptions } from "../search/search.js";
import type { Finder, LocalFinder } from "./local-finder.js";
import { type PromptRequest, promptRankOptions } from "./notes-for-prompt.js";
import { hasRelatedProjects } from "./place.js";
import { condensePrompt, whySkipped } from "./prompt-text.js";

export const searchServerQuery = (text: string, options: SearchOptions): ServerQuery => ({
  purpose: "search",
  text: redactQuery(text),
  optionsFor: () => searchRankOptions(options),
});

export const promptServerQuery = (context: Context, request: PromptRequest): ServerQuery => ({
  purpose: "recall",
  text: condensePrompt(redactQuery(request.prompt)),
  project: hasRelatedProjects(request.place) ? undefined : request.place.project,
  optionsFor: (indexed) => promptRankOptions(context, indexed, request),
});

/**
 * PostgreSQL finds the notes of the shared vaults, and `local` ranks them. Once the server fails, `local` answers
 * alone.
 */
export async function postgresFinder(
  context: Context,
  indexedVaults: IndexedVault[],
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
  await catchUp(context, indexedVaults, isPatient, sayOnce).catch(fallBack);
  if (!hasFailed && isServerUnused(context)) sayOnce(NOTHING_SHARED);

  async function answer<T>(
    serverQuery: ServerQuery,
    rank: (indexedVaults: IndexedVault[]) => T | Promise<T>,
  ): Promise<T> {
    if (hasFailed) return rank(indexedVaults);
    const vector = await local.vectorOf(serverQuery.text);
    const findings = await queryServer(context, indexedVaults, { ...serverQuery, vector }).catch(fallBack);
    for (const name of findings?.unknown ?? []) sayOnce(`PostgreSQL has no vault "${name}". See \`memento doctor\`.`);
    // Whatever stopped an upload has already been reported.
    if (findings?.behind.length && said.size === 0)
      sayOnce(`The local index answers for "${findings.behind.join('", "')}" until its upload is done.`);
    return withServerCandidates(context, indexedVaults, findings?.serverCandidates ?? [], rank);
  }
  return {
    search: (text, options) => answer(searchServerQuery(text, options), (on) => local.search(text, options, on)),
    recall: (request) =>
      whySkipped(request.prompt)
        ? local.recall(request, indexedVaults)
        : answer(promptServerQuery(context, request), (on) => local.recall(request, on)),
  };
}
