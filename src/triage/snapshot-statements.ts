import { PROMPT_OPENING } from "../agents/prompt-opening.js";
import { durabilityOf, isTakenBack } from "../agents/snapshot/durability.js";
import { LEFT_OUT, ownSentences } from "../agents/snapshot/own-words.js";
import { transcriptFile } from "../coding-agents/transcript/file.js";
import type { Prompt } from "../coding-agents/transcript/recent.js";
import type { Context } from "../config/context.js";
import { fallsInPause, readPauses } from "../config/off-switches.js";
import { redact } from "../core/redact/redact.js";
import { cut, printable } from "../core/text.js";
import { offUntil } from "../queue/session-marks.js";
import type { Statement } from "../queue/snapshot-job.js";
import { offSpans } from "./paused-spans.js";

const MAX_SENTENCES = 12;
const NEIGHBOUR_CHARS = 300;

/** A sentence that loses private words must show the gap, or it would say something else. */
const withPrivateGaps = (text: string): string => text.replace(/(?<=[^\s.!?:][ \t]{0,3})<private>/gi, `${LEFT_OUT}$&`);

/** The statement is the redacted part of a message that may last. The result is undefined when there is none. */
export function statementIn(message: string): Pick<Statement, "text" | "outright"> | undefined {
  let sentences = ownSentences(message);
  let durability = sentences.map(durabilityOf);
  // Redaction is costly, so it waits until there is something to keep. It needs the whole message to see a secret's context.
  const redacted = durability.some(Boolean) ? redact(withPrivateGaps(printable(message))) : message;
  if (redacted !== message) {
    sentences = ownSentences(redacted);
    durability = sentences.map(durabilityOf);
  }
  const places = durability.flatMap((found, at) => (found ? at : [])).slice(0, MAX_SENTENCES);
  if (places.length === 0) return undefined;
  const shown = sentences.flatMap((sentence, at) => {
    if (places.includes(at)) return sentence;
    return places.includes(at - 1) || places.includes(at + 1) ? cut(sentence, NEIGHBOUR_CHARS) : [];
  });
  return {
    text: shown.join("\n"),
    outright: sentences.filter(
      (_, at) => places.includes(at) && durability[at] === "outright" && !isTakenBack(sentences[at + 1]),
    ),
  };
}

/** Statements that were made while Memento was switched off are left out. */
export function durableStatements(
  { folders, settings }: Context,
  sessionId: string,
  prompts: Prompt[],
  transcript?: string,
): Statement[] {
  return prompts.flatMap(({ id, time, text, unattended }) => {
    const isSkipped = (unattended && settings.skip_unattended) || text.startsWith(PROMPT_OPENING);
    const statement = isSkipped ? undefined : statementIn(text);
    if (!statement || time <= offUntil(folders, sessionId)) return [];
    const file = transcript === undefined ? undefined : transcriptFile(transcript);
    return fallsInPause(file ? offSpans(folders, file) : readPauses(folders), time) ? [] : { id, time, ...statement };
  });
}
