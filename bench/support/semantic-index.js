import { load } from "./load.js";

const { loadContext } = await load("src/config/context.ts");
const { withFreshIndex } = await load("src/search/fresh-index.ts");
const { searchRankOptions } = await load("src/search/search.ts");
const { PROMPT_EFFORT } = await load("src/recall/notes-for-prompt.ts");
const { condensePrompt } = await load("src/recall/prompt-text.ts");
const { queryText } = await load("src/semantic/query-text.ts");
const { findBacklog } = await load("src/semantic/backlog.ts");
const { embedNotes } = await load("src/semantic/embed-notes.ts");
const { openStore } = await load("src/semantic/vector-store.ts");
const { VectorTable } = await load("src/semantic/vector-table.ts");

/** Indexes and embeds `vault` under `home`, and hands `use` what the product's ranking works on. */
export async function withEmbeddedVault(home, vault, { runtime, embedder }, use) {
  const context = await loadContext({ HOME: home }, vault);
  return withFreshIndex(context, async (database) => {
    const store = openStore(context);
    try {
      await embedNotes(context, store, findBacklog(database, store), { openEmbedder: async () => embedder });
      return await use({
        context,
        indexed: { vault, isExtra: false, database },
        table: new VectorTable(runtime, store),
      });
    } finally {
      store.close();
    }
  });
}

/** Gives what `answer` makes of each case of a set, put as the product puts a search or a prompt. */
export async function putQuestions(home, set, models, purpose, answer) {
  const answers = [];
  for (const { vault, cases } of set) {
    await withEmbeddedVault(home, vault, models, async ({ context, indexed, table }) => {
      const searchOptions = searchRankOptions({ settings: context.settings, now: Date.now(), limit: 10 });
      const options = purpose === "search" ? searchOptions : { ...searchOptions, effort: PROMPT_EFFORT };
      for (const each of cases) {
        const text = purpose === "search" ? each.prompt : condensePrompt(each.prompt);
        const gist = queryText(condensePrompt(text));
        const question = { ...models, text, gist, purpose, reading: await models.embedder.read(gist) };
        answers.push(await answer({ ...each, context, indexed, table, question, options }));
      }
    });
  }
  return answers;
}
