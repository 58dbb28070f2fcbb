import { amount, count, flag, text } from "./values.js";

const model = () =>
  text().refine(
    (name) => /^(?:~?\/.*|\w[\w.-]*\/\w[\w.-]*)$/.test(name),
    "expected owner/name, or a folder that starts with / or ~/",
  );

export const semanticSettings = {
  semantic_search: flag()
    .default(false)
    .describe(
      "Find notes by meaning as well as by words. `memento semantic on` fetches what that needs, and sets this.",
    ),
  semantic_model: model()
    .default("Xenova/all-MiniLM-L6-v2")
    .describe("The embedding model: its name on Hugging Face, or a folder. Run `memento semantic on` after a change."),
  semantic_reranker: model()
    .default("cross-encoder/ms-marco-MiniLM-L6-v2")
    .describe("The cross-encoder: its name on Hugging Face, or a folder. Run `memento semantic on` after a change."),
  reranker_enabled: flag().default(true).describe("Have the cross-encoder judge the best matches of an unsure query."),
  semantic_deadline_ms: count()
    .default(1000)
    .describe("How long a prompt waits for the models before words alone answer."),
  semantic_idle_minutes: amount().default(20).describe("How long the MCP server keeps the models loaded without use."),
};
