import { cut, cutMiddle } from "../core/text.js";
import { GAP } from "./command-output.js";

/* These rules shorten what agents wrote. What the person typed is never shortened. */

const MAX_BLOCK_CHARS = 240;
const CODE_BLOCK = /^([ \t]*```.*\n)([\s\S]*?)(^[ \t]*```.*|(?![\s\S]))/gm;
/** The commands of a shell block are what a later session needs. */
const SHELL_BLOCK = /```(?:(?:ba|z)?sh|shell|console)\b/;
const TABLE_RULE = /^\|[-:| ]+\|\n/gm;
/** Claude Code adds these lines to a subagent's report. */
const REPORT_TRAILER = /^(?:agentId|worktreePath|worktreeBranch): .*\n?|<usage>[^<]*<\/usage>/gm;

const SENTENCE_END = /(?<=[.!?]) +(?=[\p{Lu}`])/u;
const NEXT_STEP = /^(?:\w+,? ){0,2}(?:let me|let['’]s|I['’]ll|I will|I['’]m (?:going to|(?:now )?\w+ing))\b/i;
const GIVES_REASON = /\b(?:because|since|instead|rather than|so that|but|otherwise|cause)\b|, so\b/i;
const MAX_STEP_CHARS = 200;
const MAX_STEP_SENTENCES = 4;

const LEAD_IN =
  /^(?:\*\*Step \d.*\*\*|(?:(?:Now|Next|Then|First)\b|[A-Z][a-z]+ing (?:the|an?|it|and)\b).*:|[A-Za-z]+(?: [a-z]+)?[.!])$/;

const ITEM = String.raw` {0,8}(?:[-*•✅]|\d{1,2}\.) .*`;
const LIST = new RegExp(`^${ITEM}(?:\\n${ITEM})+`, "gm");
const TICKED = /[✅✓✔]/;
const MAX_INVENTORY_CHARS = 130;
/** An item with one of these may tell of a limit, a cause or work that is left. */
const QUALIFIES = /\b(?:not|only|never|must|still|yet|was|were|todo)\b|n['’]t\b|\?/i;

const isFiller = (sentence: string): boolean =>
  sentence.length <= MAX_STEP_CHARS &&
  !GIVES_REASON.test(sentence) &&
  (NEXT_STEP.test(sentence) || LEAD_IN.test(sentence));

/** A listing or a drawing keeps its first lines: the repository has the code, and the prose around it has the point. */
export function withShortBlocks(text: string): string {
  return text.replace(TABLE_RULE, "").replace(CODE_BLOCK, (whole, opening: string, code: string, closing: string) => {
    const max = SHELL_BLOCK.test(opening) ? 3 * MAX_BLOCK_CHARS : MAX_BLOCK_CHARS;
    if (code.length <= max) return whole;
    const head = code.slice(0, code.lastIndexOf("\n", max / 2) + 1) || `${cut(code, max / 2)}\n`;
    return `${opening}${head}${GAP}\n${closing}`;
  });
}

export const shortReport = (text: string, max: number): string =>
  cutMiddle(withShortBlocks(text.replace(REPORT_TRAILER, "")).trim(), max);

/**
 * Between two tool calls an agent says what it found, and then what it does next. The calls show the latter, so it is
 * left out unless it gives a reason. Only the end is removed, and so what remains is verbatim.
 */
export function withoutNextStep(reply: string): string {
  let kept = reply;
  for (let removed = 0; removed < MAX_STEP_SENTENCES; removed++) {
    const line = kept.slice(kept.lastIndexOf("\n") + 1);
    const last =
      line
        .slice(-2 * MAX_STEP_CHARS)
        .split(SENTENCE_END)
        .at(-1) ?? "";
    // The end of a list or of a block is part of a finding.
    if (/^\s*(?:[-*|>] |\d+\. |```)/.test(line) || !isFiller(last)) return kept;
    kept = kept.slice(0, -last.length).trimEnd();
  }
  return kept;
}

/**
 * A reply that follows edits lists them, as git does. Each list keeps its first item, and those that are long enough to
 * explain something or that give a reason.
 */
export function withShortLists(reply: string): string {
  return reply.replace(LIST, (list) => {
    const items = list.split("\n");
    const kept = items.filter(
      (item, at) =>
        (at === 0 && !TICKED.test(item)) ||
        item.length > MAX_INVENTORY_CHARS ||
        GIVES_REASON.test(item) ||
        QUALIFIES.test(item),
    );
    return kept.length < items.length - 1 ? [...kept, GAP].join("\n") : list;
  });
}
