import { cutMiddle } from "../../core/text.js";
import { sentencesOf } from "../sentences.js";

/* A transcript seldom says what was pasted, so this goes mostly by how pasted text looks, and errs towards leaving out. */

/** People type less than this at a prompt. In a longer message only the ends can be the person's own. */
const TYPED_CHARS = 2000;
const TYPED_LINES = 20;
/** Nobody types more than this. */
const MOST_TYPED_CHARS = 20_000;
const END_CHARS = 600;
const END_LINES = 3;

const MARKED_PASTE = /<pasted_content\b[\s\S]*?(?:<\/pasted_content[^>]{0,200}>|$)/g;
const FENCE = /(`{3,}|~{3,}|""")[\s\S]*?(?:\1|$)/g;
const ELEMENT = /<([A-Za-z][\w-]{0,40})(?:\s[^<>]{0,200})?>[\s\S]*?<\/\1(?:\s[^<>]{0,200})?>/g;
/** A quoted name is part of a sentence; a quoted sentence is someone else's. */
export const QUOTATION = /["“„«]([^"“”«»]{12,2000})["”“»]|(?<=^|[\s:])['‘]([^'‘’\n]{12,2000})['’](?!\w)/g;
/** People use these words for the things that they paste. */
const SOURCES = new Set(
  `email mail message log output error trace readme doc documentation file ticket issue comment review \
thread slack article post page spec plan text prompt transcript note changelog guide snippet reply response feedback announcement`.split(
    " ",
  ),
);
/** This matches indented code, comments, diffs, shell prompts, log lines, mail headers and chat lines. */
export const MACHINE_LINE =
  /^(?:\t| {4}|\s*(?:\/\/|\/\*|[$+]|@@|--\s|\[?\d{1,4}[-:/]\d\d|\[[\w :-]{1,30}\]|(?:npm |yarn )?(?:WARN|ERR|INFO|DEBUG|[Ww]arning:|\w*[Ee]rror:|hint:)|[⏺●⎿│]))|(?:^|[\s)=])[{}][,;)]*\s*$|(?:[)\]"'\d]|[=(.]\S.*|= .*);\s*$/;
const DOCUMENT_START = /^(?:#{1,6} \S.*\n|(?:From|To|Subject): |diff --git |-{3,}\s*$)/m;
const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)]) +/;
/** Many people end no line with a full stop, so only these show that a sentence runs on. */
const BREAKS_OFF = /(?:,|\b(?:the|an?|to|of|for|with|and|or|but|not|than|use|unless|except|if|when|from|in))$/;
const GOES_ON =
  /^\s*(?:unless|except|but|only|if|when|until|without|instead|rather|other than|before|after|that|which|or|for|in|on|to|of|with|from|at)\b(?! now\b| (?:the )?future\b)/;

/** This marker stands where a block was taken out. */
const BLOCK = "\n\n>\n\n";

/**
 * This marker stands for words within a sentence that are not the person's own. No fact is made of such a sentence
 * alone.
 */
export const LEFT_OUT = "“…”";

/** Markup amid a line is part of its sentence, and to cut it out would leave a fragment that says something else. */
function withoutBlocks(text: string, pattern: RegExp): string {
  return text.replace(pattern, (whole: string, _name: string, at: number) => {
    const isInSentence = !whole.includes("\n") && /[^\s.!?:][ \t]*$/.test(text.slice(Math.max(0, at - 4), at));
    return isInSentence ? asNameOrGap(whole) : BLOCK;
  });
}

export const asNameOrGap = (piece: string): string =>
  piece.split(" ").length > 3 ? LEFT_OUT : piece.replaceAll("```", "`");

/**
 * A clause passes if it announces pasted text. It must be in lower case, and include the colon or line break that ends
 * it.
 */
export function introducesPaste(clause: string): boolean {
  const hasColon = clause.trimEnd().endsWith(":");
  if (
    hasColon &&
    /\b(?:says?|said|wrote|writes|reads|commented|suggest(?:s|ed)|sent(?: me)?(?: this)?|past(?:ed?|ing)):|\b(?:translate|summari[sz]e|proofread|rewrite|reword)\b/.test(
      clause,
    )
  )
    return true;
  // A colon within a rule brings in its details.
  if (hasColon && /^\W*(?:from now on|going forward|always|never)\b/.test(clause)) return false;
  // A label such as "Copilot's review:" heads someone else's words, unless the person calls them their own.
  if (
    /\b(?:review(?:er)?s?|(?:pr|bot|hook) (?:comments?|feedback))\b[^:]{0,40}:\n|\bthis (?:\w+ )?review\b.*\n/.test(
      clause,
    )
  )
    return !/\b(?:my|our|i|we)\b(?! (?:pr|pull|branch|code|change|got))/.test(clause);
  if (!clause.split(/[^a-z]+/).some((word) => SOURCES.has(word.replace(/s$/, "")))) return false;
  if (/\b(?:here(?:['’]s| is| are)|following|below|pasted?)\b/.test(clause)) return true;
  return hasColon && /\b(?:this|these|from(?! now| here)|got|see|read)\b/.test(clause);
}

/** The first clause that announces pasted text, in lower case, and where it ends. */
export function findIntroduction(text: string): { clause: string; end: number } | undefined {
  let start = 0;
  for (const { 0: mark, index } of text.matchAll(/:\s|\.?\n|\. /g)) {
    const end = index + mark.length;
    const clause = text.slice(start, end).toLowerCase();
    if (mark !== ". " && introducesPaste(clause)) return { clause, end };
    start = end;
  }
  return undefined;
}

/** The message without its code blocks, its elements and what Claude Code marked as pasted. */
export function withoutMarkedPastes(message: string, isAnyLength: boolean): string {
  const most = isAnyLength ? MOST_TYPED_CHARS : 3 * TYPED_CHARS;
  const unfenced = cutMiddle(withoutBlocks(message.replace(MARKED_PASTE, BLOCK), FENCE), most);
  return unfenced.includes("</") ? withoutBlocks(unfenced, ELEMENT) : unfenced;
}

function withoutPasted(message: string, isAnyLength: boolean): string {
  const text = withoutMarkedPastes(message, isAnyLength);
  const introduced = findIntroduction(text.slice(0, TYPED_CHARS))?.end ?? text.length;
  // The end of a block or a quotation is plain to see, and the person may go on after it.
  const isBounded = /^\s*[>"“]/.test(text.slice(introduced));
  const document = text.search(DOCUMENT_START);
  const prose = text.slice(0, Math.min(isBounded ? Infinity : introduced, document < 0 ? Infinity : document)).trim();
  if (isAnyLength) return prose;
  if (prose.length <= TYPED_CHARS && prose.split("\n").filter(Boolean).length <= TYPED_LINES) return prose;
  const paragraphs = prose.split(/\n[ \t\r]*\n/);
  return [paragraphs[0] ?? "", paragraphs.at(-1) ?? ""]
    .filter((paragraph) => paragraph.length <= END_CHARS && paragraph.trim().split("\n").length <= END_LINES)
    .join("\n\n");
}

/**
 * Only lines of prose are kept. One that was broken in mid-sentence is joined again, since its end may hold the
 * exception.
 */
function unwrapped(text: string): string[] {
  const lines: string[] = [];
  let isOpen = false;
  for (const line of text.split("\n").map((row) => row.trimEnd())) {
    const isProse = line !== "" && !MACHINE_LINE.test(line);
    const last = lines.at(-1) ?? "";
    if (isProse && isOpen && (BREAKS_OFF.test(last) || GOES_ON.test(line)) && !LIST_ITEM.test(line))
      lines.push(`${lines.pop()} ${line.trim()}`);
    else if (isProse) lines.push(line);
    isOpen = isProse && !/[.!?:]$/.test(line) && !/^\s*[>|#]/.test(line);
  }
  return lines;
}

/**
 * The sentences of a message that the person wrote themselves.
 * With `isAnyLength`, length alone is not taken as a sign of a paste.
 */
export function ownSentences(message: string, { isAnyLength = false } = {}): string[] {
  return sentencesOfProse(withoutPasted(message, isAnyLength).replace(QUOTATION, asNameOrGap));
}

/** An item of a list comes with the words that lead into it. */
export function sentencesOfProse(text: string): string[] {
  const sentences: string[] = [];
  let lead = "";
  for (const line of unwrapped(text)) {
    const isItem = LIST_ITEM.test(line);
    const [first, ...rest] = sentencesOf(line.replace(LIST_ITEM, ""));
    if (first) sentences.push(isItem && lead ? `${lead} ${first}` : first, ...rest);
    if (!isItem) lead = first && line.trimEnd().endsWith(":") ? (rest.at(-1) ?? first) : "";
  }
  return sentences;
}
