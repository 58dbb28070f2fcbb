import type { Context } from "../config/context.js";
import { describeError } from "../core/errors.js";
import { plural } from "../core/text.js";
import { isWritable } from "../core/writable.js";
import { wakeWorker } from "../queue/worker-process.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import type { Ranking, RankOptions } from "../search/rank.js";
import { type SearchOptions, type SearchResult, searchNotes, searchRankOptions } from "../search/search.js";
import { openEmbedder } from "../semantic/embedder.js";
import { rankByMeaning } from "../semantic/hybrid.js";
import { embedAll, embedFew, type Watcher } from "../semantic/keep-embedded.js";
import { isSemanticOn } from "../semantic/locations.js";
import { withTable } from "../semantic/open-tables.js";
import type { Purpose, SemanticQuery } from "../semantic/query.js";
import { queryText } from "../semantic/query-text.js";
import { openReranker } from "../semantic/reranker.js";
import type { Vectors } from "../semantic/vector-table.js";
import type { LocalFinder } from "./local-finder.js";
import { type PromptAnswer, type PromptRequest, promptRankOptions, recallForPrompt } from "./notes-for-prompt.js";
import { condensePrompt, whySkipped } from "./prompt-text.js";

/** With PostgreSQL a query is read twice in a row: to find notes, then to rank them. */
let lastRead: Pick<SemanticQuery, "gist" | "embedder" | "reading"> | undefined;

async function readQuery(context: Context, text: string): Promise<typeof lastRead> {
  const gist = queryText(condensePrompt(text));
  // Signs alone, such as `<=>`, mean nothing to the model.
  const embedder = /[\p{L}\p{N}]/u.test(gist) ? await openEmbedder(context) : undefined;
  if (!embedder) return undefined;
  if (lastRead?.gist !== gist || lastRead.embedder !== embedder)
    lastRead = { gist, embedder, reading: await embedder.read(gist) };
  return lastRead;
}

/** This finder searches open indexed vaults by words and meaning together. When a model fails, words alone answer. */
export class SemanticFinder implements LocalFinder {
  private hasFailed = false;

  constructor(
    private readonly context: Context,
    private readonly indexedVaults: IndexedVault[],
    private readonly watcher?: Watcher,
  ) {}

  /** The vectors are brought up to date. Unless `isPatient` is set, a large backlog is left to the worker. */
  async catchUp(isPatient = false): Promise<this> {
    await this.unlessFailing(async () => {
      if (!isSemanticOn(this.context)) throw new Error("its runtime or model is missing");
      // In a sandbox the vectors are read as they are, and newer notes are found by their words.
      if (!isWritable(this.context.folders.cache)) return;
      let left = 0;
      for (const { vault, database } of this.indexedVaults) {
        if (isPatient) await embedAll({ ...this.context, vault }, database, this.watcher);
        else left += await embedFew({ ...this.context, vault }, database);
      }
      if (left === 0) return;
      wakeWorker(this.context);
      this.watcher?.note(`${plural(left, "note")} are being embedded, and are found by their words until then.`);
    });
    return this;
  }

  async search(text: string, options: SearchOptions, indexedVaults = this.indexedVaults): Promise<SearchResult[]> {
    const rankings = await this.rank(indexedVaults, text, "search", () => searchRankOptions(options));
    return searchNotes(indexedVaults, text, options, rankings);
  }

  async recall(request: PromptRequest, indexedVaults = this.indexedVaults): Promise<PromptAnswer> {
    const { context } = this;
    const rankings = whySkipped(request.prompt)
      ? undefined
      : await this.rank(indexedVaults, condensePrompt(request.prompt), "recall", (indexed) =>
          promptRankOptions(context, indexed, request),
        );
    return recallForPrompt(context, indexedVaults, { ...request, rankings });
  }

  async vectorOf(text: string): Promise<Float32Array | undefined> {
    return (await this.unlessFailing(() => readQuery(this.context, text)))?.reading.vector;
  }

  private rank(
    indexedVaults: (IndexedVault & { vectors?: Vectors })[],
    text: string,
    purpose: Purpose,
    optionsFor: (indexed: IndexedVault) => RankOptions,
  ) {
    return this.unlessFailing(async () => {
      const read = await readQuery(this.context, text);
      if (!read) return undefined;
      const question = { ...read, text, purpose, reranker: openReranker(this.context) };
      const rankings: Ranking[] = [];
      for (const indexed of indexedVaults) {
        const rankBy = (vectors: Vectors) => rankByMeaning(indexed.database, vectors, question, optionsFor(indexed));
        rankings.push(
          await (indexed.vectors
            ? rankBy(indexed.vectors)
            : withTable({ ...this.context, vault: indexed.vault }, rankBy)),
        );
      }
      return rankings;
    });
  }

  private async unlessFailing<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return this.hasFailed ? undefined : await work();
    } catch (error) {
      this.hasFailed = true;
      this.watcher?.note(`Semantic search is left out: ${describeError(error)}`);
      return undefined;
    }
  }
}
