import type { Adapter, AgentName, Origin } from "./adapter.js";
import { claude } from "./claude/adapter.js";
import { codex } from "./codex/adapter.js";
import { gemini } from "./gemini/adapter.js";
import type { TranscriptFile } from "./transcript/events.js";
import { transcriptFile } from "./transcript/file.js";
import { firstEntry } from "./transcript/json-lines.js";

export const ADAPTERS: Record<AgentName, Adapter> = { claude, codex, gemini };

/** Every install serves Claude Code, and these agents on request. */
export const OTHER_AGENTS: Adapter[] = Object.values(ADAPTERS).filter((adapter) => adapter !== claude);

export const adapterNamed = (name: string): Adapter | undefined =>
  Object.values(ADAPTERS).find((adapter) => adapter.name === name);

/** Claude Code's transcripts have no fixed opening, so a file that no other agent recognises is taken for one. */
export function adapterOf(file: TranscriptFile): Adapter {
  const first = firstEntry(file);
  return OTHER_AGENTS.find(({ transcript }) => transcript.recognises(first)) ?? claude;
}

export function originOf(path: string): Origin {
  const file = transcriptFile(path);
  const adapter = file ? adapterOf(file) : claude;
  return adapter === claude ? {} : { agent: adapter.name, modelProvider: adapter.transcript.modelProviderOf?.(path) };
}
