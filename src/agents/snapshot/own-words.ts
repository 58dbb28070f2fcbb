import { sentencesOf } from "../statements.js";

/* A transcript does not say what was pasted, so this goes by how pasted text looks, and errs towards leaving out. */

/** More than people type at a prompt. Of such a message only the ends can be the person's own. */
const TYPED_CHARS = 2000;
const TYPED_LINES = 20;
const END_CHARS = 600;
const END_LINES = 3;

const FENCE = /(`{3,}|~{3,}|""")[\s\S]*?(?:\1|$)/g;
const ELEMENT = /<([A-Za-z][\w-]{0,40})(?:\s[^<>]{0,200})?>[\s\S]*?<\/\1(?:\s[^<>]{0,200})?>/g;
/** A quoted name is part of a sentence; a quoted sentence is someone else's. */
const QUOTATION = /["“„«]([^"“”«»]{12,2000})["”“»]|(?<=^|[\s:])['‘]([^'‘’\n]{12,2000})['’](?!\w)/g;
const SOURCE =
  "e-?mail|message|logs?|output|errors?|trace|readme|docs?|documentation|file|ticket|issue|comments?|review|thread|slack|article|post|page|spec|plan|text|prompt|transcript|notes|changelog|guide|snippet|reply|response|feedback|announcement";
const NEARBY = "[^\\n.:]{0,60}";
/** All that follows it is the pasted text. */
const INTRODUCTION = new RegExp(
  [
    `\\b(?:here(?:['’]s| is| are)|following|below|pasted?)\\b${NEARBY}\\b(?:${SOURCE})\\b${NEARBY}(?::\\s|\\.?\\n)`,
    `\\b(?:this|these|from(?! now| here)|got|see|read)\\b${NEARBY}\\b(?:${SOURCE})\\b${NEARBY}:\\s`,
    `\\b(?:says?|said|wrote|writes|reads|sent(?: me)?(?: this)?|pasted?|pasting):\\s`,
    `\\b(?:translate|summari[sz]e|proofread|rewrite|reword)${NEARBY}:\\s`,
  ].join("|"),
  "i",
);
/** Indented code, comments, diffs, prompts of a shell, log lines, headers of a mail and lines of a chat. */
const MACHINE_LINE =
  /^(?:\t| {4}|\s*(?:\/\/|\/\*|[$+]|@@|--\s|\[?\d{1,4}[-:/]\d\d|\[[\w :-]{1,30}\]|(?:npm |yarn )?(?:WARN|ERR|INFO|DEBUG|[Ww]arning:|\w*[Ee]rror:|hint:)|[⏺●⎿│]))|[{};]\s*$/;
const DOCUMENT_START = /^(?:#{1,6} \S.*\n|(?:From|To|Subject): |diff --git |-{3,}\s*$)/m;
const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)]) +/;

/** Stands where a block was taken out. */
const BLOCK = "\n\n>\n\n";

function withoutPasted(message: string): string {
  const unfenced = message.replace(FENCE, BLOCK);
  const text = unfenced.includes("</") ? unfenced.replace(ELEMENT, BLOCK) : unfenced;
  const introduction = INTRODUCTION.exec(text.slice(0, TYPED_CHARS));
  const introduced = introduction ? introduction.index + introduction[0].length : text.length;
  // The end of a block or a quotation is plain to see, and the person may go on after it.
  const isBounded = /^\s*[>"“]/.test(text.slice(introduced));
  const document = text.search(DOCUMENT_START);
  const prose = text.slice(0, Math.min(isBounded ? Infinity : introduced, document < 0 ? Infinity : document)).trim();
  if (prose.length <= TYPED_CHARS && prose.split("\n").filter(Boolean).length <= TYPED_LINES) return prose;
  const paragraphs = prose.split(/\n[ \t\r]*\n/);
  return [paragraphs[0] ?? "", paragraphs.at(-1) ?? ""]
    .filter((paragraph) => paragraph.length <= END_CHARS && paragraph.trim().split("\n").length <= END_LINES)
    .join("\n\n");
}

/** The sentences of a message that the person wrote themselves. An item of a list comes with the words that lead into it. */
export function ownSentences(message: string): string[] {
  const text = withoutPasted(message).replace(QUOTATION, (whole) => (whole.split(" ").length > 3 ? "“…”" : whole));
  const sentences: string[] = [];
  let lead = "";
  for (const line of text.split("\n")) {
    if (line.trim() === "" || MACHINE_LINE.test(line)) continue;
    const isItem = LIST_ITEM.test(line);
    const [first, ...rest] = sentencesOf(line.replace(LIST_ITEM, ""));
    if (first) sentences.push(isItem && lead ? `${lead} ${first}` : first, ...rest);
    if (!isItem) lead = first && line.trimEnd().endsWith(":") ? (rest.at(-1) ?? first) : "";
  }
  return sentences;
}
