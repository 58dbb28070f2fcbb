import { BACKENDS } from "./capture.js";
import { count, flag, list, oneOf, text } from "./values.js";

export const inceptionSettings = {
  inception_enabled: flag()
    .default(false)
    .describe("Look for [patterns](review.md#patterns-across-notes) after capture, unasked."),
  inception_threshold: count().default(5).describe("How many new notes it takes to start such a run."),
  inception_max_clusters: count().default(10).describe("The most clusters that one run asks about, at a call each."),
  inception_backend: oneOf(BACKENDS)
    .optional()
    .describe("The back end that writes patterns. Without it, `llm_backend`."),
  inception_model: text().optional().describe("The model that writes patterns. Without it, `llm_model`."),
  inception_min_cluster_size: count(2).default(3).describe("The fewest notes that make a cluster."),
  inception_exclude_tags: list(text()).default([]).describe("Notes with these tags are neither clustered nor sent."),
  inception_dry_run: flag().default(false).describe("Make every run a `--dry-run`, so that no model is called."),
};
