import { basename, join, resolve } from "node:path";
import { isObject } from "../../core/files.js";
import type { Adapter } from "../adapter.js";
import { textOf } from "../transcript/events.js";
import { readingTheEnd } from "../transcript/recent.js";
import { withSubagents } from "../transcript/subagents.js";
import { payload } from "./payload.js";
import { registration } from "./registration.js";
import { subagentLogs } from "./subagent-logs.js";
import { isBookkeeping, isCodexRollout, isSpawned, openingOf, readCodex } from "./transcript.js";

export const codex: Adapter = {
  name: "codex",
  title: "Codex",
  vendor: "OpenAI",
  backend: "codex",
  folder: (env, home) => resolve(env.CODEX_HOME || join(home, ".codex")),
  resume: "codex resume",
  mcpClient: "codex-mcp-client",
  // A subagent's call names the session too, beside its own thread.
  sessionOfCall: ({ "x-codex-turn-metadata": turn }) => (isObject(turn) && textOf(turn.session_id)) || undefined,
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
    ...withSubagents(readCodex, subagentLogs),
    isBookkeeping,
    ...readingTheEnd("codex", readCodex),
  },
  registration,
};
