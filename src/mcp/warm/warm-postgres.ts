import type { Context } from "../../config/context.js";
import { errorCode } from "../../core/errors.js";
import { problemText } from "../../core/problem-text.js";
import { steadyNow } from "../../core/time.js";
import type { CandidateIndex } from "../../postgres/candidate-index.js";
import { withServerCandidates } from "../../postgres/candidate-index.js";
import { queryServer } from "../../postgres/query-server.js";
import { redactQuery } from "../../postgres/redact-query.js";
import { serverOf } from "../../postgres/server.js";
import { logActivity } from "../../queue/activity-log.js";
import { wakeWorker } from "../../queue/worker-process.js";
import type { RecallCall } from "../../recall/hook-call.js";
import { type LocalFinder, lexicalFinder } from "../../recall/local-finder.js";
import type { PromptAnswer, PromptRequest } from "../../recall/notes-for-prompt.js";
import { postgresFinder, promptServerQuery } from "../../recall/postgres-finder.js";
import type { IndexedVault } from "../../search/indexed-vaults.js";
import type { SearchOptions, SearchResult } from "../../search/search.js";
import { warmModels } from "./warm-models.js";

/* The MCP server holds the connection. The process with the models gets PostgreSQL's candidates, and never the URL. */

/** A server that has missed this many deadlines in a row is left alone for a while, or every prompt would wait. */
const LATENESS = { most: 2, restMs: 30_000 };
const WAKE_AGAIN_MS = 30_000;

let missed = 0;
let restUntil = 0;
let lastWake = -Infinity;
let lastProblem: string | undefined;

/** The connection opens early, so that the first prompt does not spend its deadline on logging in. */
export function connectEarly(context: Context): void {
  const connect = async (): Promise<void> => serverOf(context).read(async () => {});
  connect().catch((error) => noteFailure(context, error));
}

function noteFailure({ folders }: Context, error: unknown): undefined {
  if (errorCode(error) === "busy" && ++missed >= LATENESS.most) restUntil = steadyNow() + LATENESS.restMs;
  const problem = problemText(error);
  if (problem !== lastProblem) logActivity(folders, "PostgreSQL failed", { problem });
  lastProblem = problem;
}

/** The result is undefined when the local index should answer lexically. */
export async function recallOnServer(call: RecallCall, request: PromptRequest): Promise<PromptAnswer | undefined> {
  const { context } = call;
  if (steadyNow() < restUntil) return warmModels.recall(context, () => request);
  const openIndexes = (): IndexedVault[] => call.indexedVaults.use(context, (open) => open).result ?? [];
  const serverQuery = promptServerQuery(context, request);
  const vector = await warmModels.vectorOf(context, serverQuery.text, "recall");
  const findings = await queryServer(
    context,
    openIndexes(),
    { ...serverQuery, vector },
    context.settings.postgres_deadline_ms,
  ).catch((error) => noteFailure(context, error));
  if (findings) [missed, lastProblem] = [0, undefined];
  if (findings?.behind.length && steadyNow() - lastWake > WAKE_AGAIN_MS) {
    lastWake = steadyNow();
    wakeWorker(context);
  }
  const serverCandidates = findings?.serverCandidates ?? [];
  // Models that were too late with the vector are not waited for a second time.
  const byMeaning = vector && (await warmModels.recall(context, () => request, serverCandidates));
  if (byMeaning || serverCandidates.length === 0) return byMeaning;
  return withServerCandidates(context, openIndexes(), serverCandidates, (indexedVaults) =>
    lexicalFinder(context).recall(request, indexedVaults),
  );
}

export async function searchOnServer(
  context: Context,
  indexedVaults: IndexedVault[],
  query: string,
  options: SearchOptions,
): Promise<SearchResult[]> {
  // The vector comes first, since this call also embeds what is new, which is then uploaded with the rest.
  const vector = await warmModels.vectorOf(context, redactQuery(query), "search");
  const words = lexicalFinder(context);
  const local: LocalFinder = {
    ...words,
    vectorOf: async () => vector,
    async search(text, wanted, on: (IndexedVault & Partial<CandidateIndex>)[]) {
      const serverCandidates = on.flatMap(({ candidates }) => candidates ?? []);
      return (
        (vector && (await warmModels.search(context, text, wanted, serverCandidates))) ?? words.search(text, wanted, on)
      );
    },
  };
  return (await postgresFinder(context, indexedVaults, local, { isPatient: false, note: console.error })).search(
    query,
    options,
  );
}
