import type { Context } from "../../config/context.js";
import { findFolders } from "../../config/folders.js";
import { problemText } from "../../core/problem-text.js";
import { withExcerpts } from "../../postgres/candidate-index.js";
import { logActivity } from "../../queue/activity-log.js";
import { wakeWorker } from "../../queue/worker-process.js";
import { OpenShelves } from "../../recall/index-pool.js";
import { ByMeaning } from "../../recall/semantic-finder.js";
import { withFreshShelves } from "../../search/fresh-index.js";
import { readSummary } from "../../search/index-file.js";
import type { Shelf } from "../../search/indexed-vaults.js";
import { isEmpty } from "../../semantic/backlog.js";
import { openEmbedder } from "../../semantic/embedder.js";
import { currentBacklog } from "../../semantic/keep-embedded.js";
import { withTable } from "../../semantic/open-tables.js";
import { openReranker } from "../../semantic/reranker.js";
import type { Reply, Request, Tasks } from "./messages.js";

/* The process in which the MCP server keeps the models, so that a crash in native code ends only this. */

const logProblem = (problem: string): void =>
  logActivity(findFolders(process.env), "semantic search failed", { problem });
const watcher = { note: logProblem, progress() {} };
const indexes = new OpenShelves();
const lastRefreshes = new Map<string, number>();
let queue = Promise.resolve();

function enqueue(work: () => Promise<void>): void {
  queue = queue.then(work).catch((error) => logProblem(problemText(error)));
}

/** Any command may refresh the index without embedding what it found. */
async function checkVectors(context: Context): Promise<void> {
  for (const { vault, database } of indexes.use(context, (shelves) => shelves).result ?? []) {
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
      await withFreshShelves(context, purpose, (shelves) => new ByMeaning(context, shelves).catchUp());
    return new ByMeaning(context, [], watcher).vectorOf(text);
  },
  async recall(context, request, excerpts) {
    const shelves: Shelf[] | undefined = indexes.use(context, (open) => open).result;
    enqueue(() => checkVectors(context));
    return (
      shelves && withExcerpts(context, shelves, excerpts, (on) => new ByMeaning(context, on, watcher).recall(request))
    );
  },
  search: (context, query, options, excerpts) =>
    withFreshShelves(context, "search", async (shelves) => {
      const finder = await new ByMeaning(context, shelves).catchUp();
      return withExcerpts(context, shelves, excerpts, (on) => finder.search(query, options, on));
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
