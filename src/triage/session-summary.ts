import { redact } from "../core/redact/redact.js";
import { REFTABLE_STUB } from "../core/repository.js";
import { cut, oneLine } from "../core/text.js";
import type { Session } from "./session.js";

/* A summary says what was asked and how it ended, in a few redacted words and with no model. */

const ASKED_CHARS = 120;
const OUTCOME_CHARS = 140;

export const branchOf = ({ branch }: Pick<Session, "branch">): string | undefined =>
  branch && branch !== "HEAD" && branch !== REFTABLE_STUB ? cut(oneLine(redact(branch)), 120) : undefined;

export const askedOf = ({ asked }: Pick<Session, "asked">, max = ASKED_CHARS): string =>
  cut(oneLine(redact(asked ?? "")), max);

/**
 * The outcome is the reply's opening sentences, without its Markdown or its cheers: "Fixed." alone would say nothing.
 */
export function outcomeOf({ lastReply = "" }: Pick<Session, "lastReply">): string {
  const lines = cut(redact(lastReply), 4000)
    .replace(/```[\s\S]*?(?:```|$)/g, "")
    .split("\n");
  const prose = lines.filter((line) => !/^\s*(?:#{1,6} |\||[-=*_]{3})/.test(line));
  const text = oneLine(
    (prose.some((line) => line.trim()) ? prose : lines)
      .map((line) => line.replace(/^\s*(?:[-*>]|#+|\d+\.) /, ""))
      .join(" "),
  )
    .replaceAll("**", "")
    .replace(/^(?:\S+ )?\w+! (?=\S)/, "");
  const end = /^.{40,}?(?:[.!?](?= |$)|[。！？])/.exec(text)?.[0] ?? text;
  return cut(end, OUTCOME_CHARS);
}
