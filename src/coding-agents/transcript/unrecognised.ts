import { MementoError } from "../../core/errors.js";
import { isObject } from "../../core/files.js";
import { ADAPTERS } from "../adapters.js";
import { blocksOf, messageText } from "../claude/typed-text.js";
import { type SessionFacts, type TranscriptFile, textOf } from "./events.js";
import { readEntries } from "./json-lines.js";

/* This module tells a session in which nothing was said from one whose format has changed. Neither gives us a turn. */

type Agent = SessionFacts["agent"];

const KNOWN_BLOCK = /^(?:text|tool_use|tool_result|thinking|image)$/;
/**
 * Prose has three words, or a few letters of a script without spaces. Paths and the agents' own markup start otherwise.
 */
const PROSE = /^(?![/<])(?:\S+\s+\S+\s+\S|.{0,200}\P{ASCII}{4})/u;
const MAX_DEPTH = 8;

function holdsProse(value: unknown, depth = 0): boolean {
  if (typeof value === "string") return PROSE.test(value.slice(0, 1000).trim());
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return false;
  return Object.values(value).some((inner) => holdsProse(inner, depth + 1));
}

/** A transcript in which no turn was found passes if it holds a conversation all the same. */
export function holdsUnreadConversation(file: TranscriptFile, agent: Agent): boolean {
  const tally = { entries: 0, damagedLines: 0 };
  let hasProse = false;
  let isUnderstood = false;
  for (const entry of readEntries(file, tally)) {
    const content = agent === "claude" && isObject(entry.message) ? entry.message.content : undefined;
    const blocks = entry.type === "user" || entry.type === "assistant" ? blocksOf(content) : [];
    // A message that we can read and chose to pass over, such as a hook's or a teammate's, explains the rest.
    isUnderstood ||= entry.type === "user" && !entry.isMeta && messageText(blocks) !== "";
    const isRead = blocks.length > 0 && blocks.every(({ type }) => KNOWN_BLOCK.test(textOf(type)));
    hasProse ||= !isRead && !ADAPTERS[agent].transcript.isBookkeeping(entry) && holdsProse(entry);
  }
  // One damaged line is a write that was cut short.
  return (hasProse && !isUnderstood) || (tally.entries === 0 && tally.damagedLines > 1);
}

/** The message names no file, so that `doctor` counts such jobs on one line. The error code parks the job at once. */
export class UnrecognisedTranscript extends MementoError {
  constructor(agent: Agent) {
    super(
      "not-found",
      `A ${ADAPTERS[agent].title} transcript has content but no recognised turn, so its format may have changed`,
      "Upgrade Memento, then run `memento work --retry`.",
    );
  }
}
