import type { Context } from "../config/context.js";
import { describeError } from "../core/errors.js";
import { plural } from "../core/text.js";
import { wakeWorker } from "../queue/worker-process.js";
import type { Ranking, RankOptions } from "../search/rank.js";
import { type SearchOptions, type SearchResult, searchNotes, searchRankOptions } from "../search/search.js";
import { openEmbedder } from "../search/semantic/embedder.js";
import { gistOf } from "../search/semantic/gist.js";
import { rankByMeaning } from "../search/semantic/hybrid.js";
import { embedAll, embedFew, type Watcher } from "../search/semantic/keep-embedded.js";
import { isSemanticOn } from "../search/semantic/locations.js";
import { withTable } from "../search/semantic/open-tables.js";
import type { Purpose } from "../search/semantic/question.js";
import { openReranker } from "../search/semantic/reranker.js";
import type { Shelf } from "../search/shelves.js";
import { type PromptAnswer, type PromptRequest, promptRankOptions, recallForPrompt } from "./prompt.js";
import { essenceOf, whySkipped } from "./prompt-text.js";

/** Search and recall by words and meaning together, on shelves that are open. When a model fails, words alone answer. */
export class ByMeaning {
  private hasFailed = false;

  constructor(
    private readonly context: Context,
    private readonly shelves: Shelf[],
    private readonly watcher?: Watcher,
  ) {}

  /** Brings the vectors up to date. Unless `isPatient`, it leaves a large backlog to the worker. */
  async catchUp(isPatient = false): Promise<this> {
    await this.unlessFailing(async () => {
      if (!isSemanticOn(this.context)) throw new Error("its runtime or model is missing");
      let left = 0;
      for (const { vault, database } of this.shelves) {
        if (isPatient) await embedAll({ ...this.context, vault }, database, this.watcher);
        else left += await embedFew({ ...this.context, vault }, database);
      }
      if (left === 0) return;
      wakeWorker(this.context);
      this.watcher?.note(`${plural(left, "note")} are being embedded, and are found by their words until then.`);
    });
    return this;
  }

  async search(text: string, options: SearchOptions): Promise<SearchResult[]> {
    const rankings = await this.rank(text, "search", () => searchRankOptions(options));
    return searchNotes(this.shelves, text, options, rankings);
  }

  async recall(request: PromptRequest): Promise<PromptAnswer> {
    const { context, shelves } = this;
    const rankings = whySkipped(request.prompt)
      ? undefined
      : await this.rank(essenceOf(request.prompt), "recall", (shelf) => promptRankOptions(context, shelf, request));
    return recallForPrompt(context, shelves, { ...request, rankings });
  }

  private rank(text: string, purpose: Purpose, optionsFor: (shelf: Shelf) => RankOptions) {
    return this.unlessFailing(async () => {
      const gist = gistOf(essenceOf(text));
      // Signs alone, such as `<=>`, mean nothing to the model.
      const embedder = /[\p{L}\p{N}]/u.test(gist) ? await openEmbedder(this.context) : undefined;
      if (!embedder) return undefined;
      const reading = await embedder.read(gist);
      const question = { text, gist, reading, purpose, embedder, reranker: openReranker(this.context) };
      const rankings: Ranking[] = [];
      for (const shelf of this.shelves) {
        const context = { ...this.context, vault: shelf.vault };
        rankings.push(
          await withTable(context, (table) => rankByMeaning(shelf.database, table, question, optionsFor(shelf))),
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
