import { count, list, text } from "./values.js";

export const qmdSettings = {
  qmd_collection: text()
    .optional()
    .describe(
      "The vault's collection in [QMD](semantic.md#qmd). `search` adds its results, and the worker updates it.",
    ),
  extra_qmd_collections: list(text())
    .default([])
    .describe("More QMD collections whose results `search` adds. They are never updated."),
  qmd_timeout_seconds: count(1)
    .default(10)
    .describe("How long `search` waits for QMD. An update may take 12 times as long."),
};
