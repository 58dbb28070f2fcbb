import { isObject } from "../../core/files.js";
import type { Entry } from "../transcript/events.js";
import { transcriptFile } from "../transcript/file.js";
import { readEntries } from "../transcript/json-lines.js";

/** A Claude Code transcript says this much about its session's model calls. */
export interface Calls {
  /** The session was started in this folder. */
  folder?: string;
  /** This is true when the calls went straight to Anthropic. Older transcripts seldom say. */
  wereDirect?: boolean;
}

/** The name goes on a command line. */
const MODEL_NAME = /^\w[\w.:@/[\]-]*$/;

function* entriesOf(path: string): Generator<Entry> {
  const file = transcriptFile(path);
  if (file) yield* readEntries(file);
}

const replyIn = ({ type, message, isSidechain }: Entry): Record<string, unknown> =>
  type === "assistant" && !isSidechain && isObject(message) ? message : {};

/** A session's model is the first that answered in it. */
export function sessionModel(path: string): string | undefined {
  for (const entry of entriesOf(path)) {
    const { model } = replyIn(entry);
    if (typeof model === "string" && MODEL_NAME.test(model)) return model;
  }
  return undefined;
}

export function readCalls(path: string): Calls {
  const calls: Calls = {};
  for (const entry of entriesOf(path)) {
    if (typeof entry.cwd === "string") calls.folder ??= entry.cwd;
    // Bedrock and Vertex sign the ids of their messages.
    if (/^msg_(?:bdrk|vrtx)_/.test(String(replyIn(entry).id))) calls.wereDirect = false;
    if (entry.type !== "api-request-route") continue;
    // A session of which any part went through a gateway must stay on it.
    if (/^(?:customEndpoint|gateway|bedrock|vertex|foundry|mantle|anthropicAws)$/.test(String(entry.provider)))
      calls.wereDirect = false;
    else if (/^(?:anthropic|firstParty)$/.test(String(entry.provider))) calls.wereDirect ??= true;
  }
  return calls;
}
