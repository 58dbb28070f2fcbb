import type { Context } from "../../config/context.js";
import { findFolders } from "../../config/folders.js";
import { problemText } from "../../core/problem-text.js";
import { withServerCandidates } from "../../postgres/candidate-index.js";
import { logActivity } from "../../queue/activity-log.js";
import { wakeWorker } from "../../queue/worker-process.js";
import { IndexPool } from "../../recall/index-pool.js";
import { SemanticFinder } from "../../recall/semantic-finder.js";
import { withFreshIndexes } from "../../search/fresh-index.js";
import { readSummary } from "../../search/index-file.js";
import type { IndexedVault } from "../../search/indexed-vaults.js";
import { isEmpty } from "../../semantic/backlog.js";
import { openEmbedder } from "../../semantic/embedder.js";
import { currentBacklog } from "../../semantic/keep-embedded.js";
import { withTable } from "../../semantic/open-tables.js";
import { openReranker } from "../../semantic/reranker.js";
import type { Reply, Request, Tasks } from "./messages.js";

/* The MCP server keeps the models in this process, so that a crash in native code ends nothing else. */

const logProblem = (problem: string): void =>
  logActivity(findFolders(process.env), "semantic search failed", { problem });
const watcher = { note: logProblem, progress() {} };
const indexes = new IndexPool();
const lastRefreshes = new Map<string, number>();
let queue = Promise.resolve();

function enqueue(work: () => Promise<void>): void {
  queue = queue.then(work).catch((error) => logProblem(problemText(error)));
}

/** Any command may refresh the index without embedding what it found. */
async function checkVectors(context: Context): Promise<void> {
  for (const { vault, database } of indexes.use(context, (indexedVaults) => indexedVaults).result ?? []) {
    const { refreshed } = readSummary(database);
    if (lastRefreshes.get(vault) === refreshed) continue;
    lastRefreshes.set(vault, refreshed);
    if (!isEmpty(await currentBacklog({ ...context, vault }))) wakeWorker(context);
  }
}

const tasks: Tasks = {
  async load(context) {
    const [vector] = (await (await openEmbedder(context))?.embed(["a first text"])) ?? [];
    if (vector) await withTable(context, (table) => table.compare(vector));
    await openReranker(context)?.("a first query", "a first passage");
    enqueue(() => checkVectors(context));
  },
  async vectorOf(context, text, purpose) {
    if (purpose === "search")
      await withFreshIndexes(context, purpose, (indexedVaults) => new SemanticFinder(context, indexedVaults).catchUp());
    return new SemanticFinder(context, [], watcher).vectorOf(text);
  },
  async recall(context, request, serverCandidates) {
    const indexedVaults: IndexedVault[] | undefined = indexes.use(context, (open) => open).result;
    enqueue(() => checkVectors(context));
    return (
      indexedVaults &&
      withServerCandidates(context, indexedVaults, serverCandidates, (on) =>
        new SemanticFinder(context, on, watcher).recall(request),
      )
    );
  },
  search: (context, query, options, serverCandidates) =>
    withFreshIndexes(context, "search", async (indexedVaults) => {
      const finder = await new SemanticFinder(context, indexedVaults).catchUp();
      return withServerCandidates(context, indexedVaults, serverCandidates, (on) => finder.search(query, options, on));
    }),
};

process.on("disconnect", () => process.exit());
process.on("message", ({ id, task, args, expires }: Request) =>
  enqueue(async () => {
    const reply: Reply = { id };
    try {
      if (Date.now() < expires) reply.result = await (tasks[task] as (...args: unknown[]) => unknown)(...args);
    } finally {
      process.send?.(reply);
    }
  }),
);
