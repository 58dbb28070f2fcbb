import { basename, resolve } from "node:path";
import type { Adapter } from "../adapter.js";
import { textOf } from "../transcript/events.js";
import { firstEntry } from "../transcript/json-lines.js";
import { readingTheEnd } from "../transcript/recent.js";
import { withSubagents } from "../transcript/subagents.js";
import { payload } from "./payload.js";
import { registration } from "./registration.js";
import { subagentLogs } from "./subagent-logs.js";
import { isBookkeeping, readGemini } from "./transcript.js";

const isSession = (name: string): boolean => /^session-[\d-]{10}T/.test(name);

export const gemini: Adapter = {
  name: "gemini",
  title: "Gemini CLI",
  vendor: "Google",
  folder: (env, home) => resolve(env.GEMINI_CLI_HOME || home, ".gemini"),
  resume: "gemini --resume",
  mcpClient: "gemini-cli-mcp-client",
  needsStructuredContent: true,
  payload,
  transcript: {
    // Transcripts lie in `<project>/chats/`.
    place: { folder: "tmp", depth: 2 },
    isSession,
    // The file's name has only the start of the id.
    sessionIdOf: (file) => (isSession(basename(file.path)) && textOf(firstEntry(file)?.sessionId)) || undefined,
    recognises: (first) => typeof first?.projectHash === "string",
    ...withSubagents(readGemini, subagentLogs),
    isBookkeeping,
    ...readingTheEnd("gemini", readGemini),
  },
  registration,
};
