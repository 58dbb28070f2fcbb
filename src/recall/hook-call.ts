import type { AgentName } from "../coding-agents/adapter.js";
import type { Context } from "../config/context.js";
import { wakeWorker } from "../queue/worker-process.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { hasVault } from "../vault/presence.js";
import { type Answer, silence } from "./answer.js";
import type { IndexPool } from "./index-pool.js";
import type { Place } from "./place.js";
import { type FileLimits, readSessionMemory, type SessionMemory } from "./session-memory.js";

/** A call is one moment of a session, whether it comes through a command hook or the MCP server. */
export interface RecallCall {
  context: Context;
  indexedVaults: IndexPool;
  /** This is missing for Claude Code. */
  codingAgent?: AgentName;
  sessionId?: string;
  /** The id is set inside a subagent, which has its own context. */
  agentId?: string;
  /** The session was launched in this folder. */
  folder: string;
  now: number;
  /** Each folder is looked at once in a call. */
  placeOf(folder: string): Place;
}

export const fileLimits = ({ settings }: Context): FileLimits => ({
  injections: settings.tool_context_max_injections,
  cooldownMs: settings.tool_context_cooldown * 1000,
});

export const memoryOf = ({ context, sessionId, agentId }: RecallCall): SessionMemory =>
  readSessionMemory(context.folders, sessionId, fileLimits(context), agentId);

/** The index answers as it is, and the worker is woken to update it when the files have changed. */
export function answerFromIndex(
  { context, indexedVaults }: RecallCall,
  ask: (indexedVaults: IndexedVault[]) => Answer,
): Answer {
  if (!hasVault(context)) return silence("no-vault");
  const { result = silence("no-index"), isStale } = indexedVaults.use(context, ask);
  if (isStale || result.considered.some(({ verdict }) => verdict === "changed")) wakeWorker(context);
  return result;
}
