import { basename, join, resolve } from "node:path";
import type { Adapter } from "../adapter.js";
import { textOf } from "../transcript/events.js";
import { readingTheEnd } from "../transcript/recent.js";
import { payload } from "./payload.js";
import { registration } from "./registration.js";
import { isBookkeeping, isCodexRollout, isSpawned, openingOf, readCodex } from "./transcript.js";

export const codex: Adapter = {
  name: "codex",
  title: "Codex",
  vendor: "OpenAI",
  backend: "codex",
  folder: (env, home) => resolve(env.CODEX_HOME || join(home, ".codex")),
  resume: "codex resume",
  mcpClient: "codex-mcp-client",
  payload,
  transcript: {
    // Rollouts are filed by year, month and day.
    place: { folder: "sessions", depth: 3 },
    isSession: () => true,
    // A reverted thread's file has a second id after the session's.
    sessionIdOf: ({ path }) => /^rollout-[\d-]{10}T[\d-]{8}-([^_]+)/.exec(basename(path, ".jsonl"))?.[1],
    isOfSubagent: (path) => isSpawned(openingOf(path)),
    modelProviderOf: (path) => textOf(openingOf(path).model_provider) || undefined,
    recognises: isCodexRollout,
    read: readCodex,
    isBookkeeping,
    ...readingTheEnd("codex", readCodex),
  },
  registration,
};
