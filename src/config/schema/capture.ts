import * as z from "zod";
import { amount, count, entry, flag, list, oneOf, pattern, text } from "./values.js";

const projectRule = entry(
  { path_contains: text(), slug: text().nullish(), ticket_pattern: pattern().nullish() },
  "expected entries with path_contains, and slug or ticket_pattern",
);

/** Each refused form is good YAML, but would exclude nothing. */
const excludedFolder = text()
  .refine((rule) => !/^\$\{?HOME\b/.test(rule), "write ~ for the home folder")
  .refine(
    (rule) => !/^[-“‘]~?\/|[^,\s]\s+~?\/\w/.test(rule),
    "expected one folder to an entry, such as [~/clients, ~/tax]",
  );

export const vaultSettings = {
  vault_path: text().default("~/memento").describe("Where the vault is. `MEMENTO_VAULT_PATH` and `--dir` override it."),
  auto_commit: flag().default(true).describe("Commit what Memento writes to the vault."),
  project_rules: list(projectRule)
    .default([])
    .describe(
      "Name projects yourself. The first entry whose `path_contains` is in the session's folder gives its `slug`; " +
        "its `ticket_pattern`, a regular expression, finds a ticket in the branch name.",
    ),
  tag_aliases: z
    .record(z.string(), text(), "expected a map such as {k8s: kubernetes}")
    .default({})
    .describe("Tags to replace in new notes, such as `{k8s: kubernetes}`."),
};

export const captureSettings = {
  exchange_threshold: count().default(15).describe("A session with this many typed prompts is distilled."),
  file_count_threshold: count().default(3).describe("A session that edited this many files is distilled."),
  notable_patterns: list(text())
    .default(["plan", "design", "MEMORY.md", "CLAUDE.md", "AGENTS.md", "SKILL.md"])
    .describe("A session that edited a file with one of these as a whole word of its path is distilled."),
  capture_signals: flag()
    .default(true)
    .describe(
      "Also distil short sessions with a request to remember, a decision, a correction, a fix or an investigation.",
    ),
  exclude: list(excludedFolder)
    .default([])
    .describe("Folders in which nothing is captured or recalled. `~` and the wildcards `*` and `**` work."),
  skip_unattended: flag()
    .default(false)
    .describe("Neither capture nor recall in unattended `claude -p` and `codex exec` runs."),
  sweep_idle_minutes: count()
    .default(30)
    .describe("How long a transcript whose process is unknown must lie unchanged to count as ended."),
};

export const archiveSettings = {
  conversation_archive: flag()
    .default(true)
    .describe("Keep each captured session's redacted turns, for `why` and `search --sessions`."),
  conversation_retention_days: count()
    .default(365)
    .describe("How long a session stays in that archive after its last turn. 0 keeps it for good."),
};

export const BACKENDS = ["auto", "claude", "codex", "anthropic-api", "offline"] as const;

export const modelSettings = {
  llm_backend: z
    .preprocess((value) => (/^none$/i.test(String(value)) ? "offline" : value), oneOf(BACKENDS))
    .default("auto")
    .describe(
      "What distils sessions: `claude`, `codex`, `anthropic-api` or `offline` (also `none`). `auto` takes `claude` where there is one.",
    ),
  cross_vendor_agents: list(text())
    .default([])
    .describe(
      "The [other agents](install.md#whose-model-reads-a-session) whose sessions may go to another vendor's back end, such as `[codex, gemini]`. With `claude` in it too, every agent may search the conversations of all that are named.",
    ),
  llm_model: text()
    .default("sonnet")
    .describe("The model that distils: an alias (`haiku`, `sonnet`, `opus`) or an id. `codex` passes over Claude's."),
  import_model: text().default("haiku").describe("The model for `memento import`."),
  llm_api_base: text().optional().describe("Where `anthropic-api` sends requests, such as a local server."),
  llm_api_key: text().optional().describe("The key for `anthropic-api`. Without it, `ANTHROPIC_API_KEY` is used."),
  claude_path: text().optional().describe("The `claude` program. Without it, the one found at install or on the PATH."),
  codex_path: text().optional().describe("The `codex` program. Without it, the one on the PATH."),
  use_inherited_api_key: flag()
    .default(false)
    .describe("Let `claude` or `codex` bill an inherited API key although it has a login of its own."),
  daily_call_limit: count().default(100).describe("Model calls a day. Past it, jobs wait for tomorrow."),
  daily_cost_limit_usd: amount().default(5).describe("Dollars a day, at list prices. Past it, jobs wait for tomorrow."),
  add_triggers: flag()
    .default(true)
    .describe(
      "Have the model add [triggers](recall.md#triggers) to Memento's earlier notes, within a tenth of the daily caps.",
    ),
  learn_habits: flag()
    .default(true)
    .describe("Make a standing rule of what you ask for in three sessions: see [Habits](recall.md#habits)."),
  llm_timeout_seconds: amount().default(300).describe("How long one model call may take."),
  llm_max_attempts: count(1).default(6).describe("Tries before a job is parked as failed."),
  digest_part_chars: count(4000)
    .default(80_000)
    .describe("The most conversation sent in one call. A longer session takes several calls."),
};
