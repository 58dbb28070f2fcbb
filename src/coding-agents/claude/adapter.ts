import { basename, join, resolve } from "node:path";
import { isObject } from "../../core/files.js";
import type { Adapter } from "../adapter.js";
import { type Entry, textOf } from "../transcript/events.js";
import { readLastTurn } from "./last-turn.js";
import { latestPrompts } from "./latest-prompts.js";
import { registration } from "./registration.js";
import { isSubagentLog, nestedLogs } from "./subagent-logs.js";
import { readClaudeCode } from "./transcript.js";

const BOOKKEEPING = /^(?:summary|system|attachment|progress|queue-operation|file-history-snapshot|.*-(?:title|name))$/;

const isBookkeeping = ({ type, message }: Entry): boolean =>
  [type, isObject(message) && message.type].some((kind) => BOOKKEEPING.test(textOf(kind)));

export const claude: Adapter = {
  name: "claude",
  title: "Claude Code",
  vendor: "Anthropic",
  backend: "claude",
  folder: (env, home) => (env.CLAUDE_CONFIG_DIR ? resolve(env.CLAUDE_CONFIG_DIR) : join(home, ".claude")),
  resume: "claude --resume",
  mcpClient: "claude-code",
  payload: { translate: (payload) => [payload] },
  transcript: {
    place: { folder: "projects", depth: 1 },
    isSession: (name) => !isSubagentLog(name),
    sessionIdOf: ({ path }) => basename(path, ".jsonl"),
    recognises: (first) => typeof first?.type === "string" && !isObject(first.payload),
    read: readClaudeCode,
    subagentLogs: ({ path }) => nestedLogs(path),
    isBookkeeping,
    latestPrompts,
    lastTurn: readLastTurn,
  },
  registration,
};
