import type { Environment } from "../config/folders.js";
import type { Entry, SessionEvent, SessionFacts, TranscriptFile } from "./transcript/events.js";
import type { LastTurn, Prompt, Stretch } from "./transcript/recent.js";

export type AgentName = "claude" | "codex" | "gemini";

/**
 * An adapter holds all that is particular to one coding agent. Some hooks load every adapter, so none may import a
 * heavy package: a registration only describes, and `src/setup/` edits the files.
 */
export interface Adapter {
  name: AgentName;
  /** People know the agent by this name. */
  title: string;
  vendor: string;
  /** This back end calls the vendor's own models. It is missing where Memento has none. */
  backend?: "claude" | "codex";
  /** The agent keeps its settings and transcripts in this folder. */
  folder(env: Environment, home: string): string;
  /** This command opens a past session again, when it is given the session's id. */
  resume: string;
  /** The agent gives this name to an MCP server. */
  mcpClient: string;
  /** Unless a tool's result has structured content, the agent makes some from its text, and then rejects a JSON list. */
  needsStructuredContent?: boolean;
  /** The result is the session that calls a tool, if the call's `_meta` is this agent's and names it. */
  sessionOfCall?(meta: Entry): string | undefined;
  payload: PayloadFormat;
  transcript: TranscriptFormat;
  registration: Registration;
}

/** This says whose model a session talked to. It is empty for Claude Code, whose route says it all. */
export interface Origin {
  agent?: AgentName;
  /** This is the agent's own name for the provider, where it records one. */
  modelProvider?: string;
}

export interface PayloadFormat {
  /** The hooks read Claude Code's payloads. A tool call on several files becomes one payload for each. */
  translate(payload: Entry): Entry[];
  /** The result is true if the payload shows that no person is at the keyboard. */
  isUnattended?(payload: Entry): boolean;
}

export interface TranscriptFormat {
  /** Transcripts lie in this part of the agent's folder, at most `depth` folders down. */
  place: { folder: string; depth: number };
  /** A `.jsonl` file there passes if it holds a session of the person's, and not a subagent's. */
  isSession(name: string): boolean;
  /** The result is the id that the hooks were given, or undefined if the file's name is not one of this agent's. */
  sessionIdOf(file: TranscriptFile): string | undefined;
  /** This is for an agent whose file names do not tell a subagent's transcript from a session's. */
  isOfSubagent?(path: string): boolean;
  modelProviderOf?(path: string): string | undefined;
  recognises(first: Entry | undefined): boolean;
  read(file: TranscriptFile, facts: SessionFacts): Iterable<SessionEvent>;
  /** The logs of a session's subagents are found one by one. `read` takes them in, after the session's own file. */
  subagentLogs(file: TranscriptFile): Iterable<TranscriptFile>;
  /** Such an entry may hold text though nobody has spoken yet. */
  isBookkeeping(entry: Entry): boolean;
  /** The result is undefined if finding the prompts takes reading over `maxBytes`. */
  latestPrompts(path: string, stretch: Stretch, maxBytes?: number): Prompt[] | undefined;
  lastTurn(path: string | undefined): LastTurn;
}

export interface WantedHook {
  /** This is the agent's name for the event. */
  event: string;
  /** This is the argument of `memento hook`. */
  hook: string;
  matcher?: string;
  /** The time-out is in the agent's own unit. */
  timeout: number;
  /** A capture-only install leaves this hook out. */
  isForRecall?: boolean;
}

/** A registered hook of ours stands at this place in its file. */
export interface PlacedHook {
  file: string;
  event: string;
  group: number;
  index: number;
  command: string;
}

export interface Registration {
  /** This file in the agent's folder has the hooks, in Claude Code's shape. */
  hooksFile: string;
  /** The agent goes on without that file if it has a comment or a byte order mark. */
  needsStrictJson?: boolean;
  hooks: WantedHook[];
  /** Each hook's entry has these fields besides its command and time-out. */
  hookFields?: Record<string, unknown>;
  /** This JSON or TOML file in the agent's folder has its settings and MCP servers. */
  settingsFile: string;
  /** The MCP server's entry has these fields besides its command. */
  serverFields?: Record<string, unknown>;
  /** The user is told this once the hooks are registered. */
  nextStep?: string;
  /** The user is told this when a session starts with `MEMENTO_DISABLE`, if that may be left from another session. */
  whileDisabled?: string;
  /** The result says why the agent would not run our hooks, going by its settings. */
  whyInactive?(settings: Entry, hooks: PlacedHook[]): { detail: string; mend: string } | undefined;
}
