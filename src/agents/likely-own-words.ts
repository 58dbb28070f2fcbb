import { REMEMBER } from "./sentences.js";
import { durabilityOf } from "./snapshot/durability.js";
import {
  asNameOrGap,
  findIntroduction,
  introducesPaste,
  LEFT_OUT,
  MACHINE_LINE,
  QUOTATION,
  sentencesOfProse,
  withoutMarkedPastes,
} from "./snapshot/own-words.js";

/*
 * People write below their own headings, go on after an error that they pasted, and put their own rule in quotation
 * marks. Pasted text can look the same, so this reading leaves out only what the message shows to be someone else's.
 */

const HEADING = /^(#{1,6}) +(\S.*)/;
const BEFORE_HEADING = /^(?=#{1,6} +\S)/m;
const MAIL_OR_DIFF = /^(?:(?:From|To|Subject): |diff --git )/m;
const DIVIDER = /^-{3,}\s*$/m;
const OUTPUT = /\b(?:logs?|output|errors?|trace)\b/;
/** "Errors" and "Output" alone head a prompt's own demands. */
const OUTPUT_HEADING = /(?:\blogs?|\berror|\w output|trace(?:back)?)\W*$/;
const REVIEW = /\b(?:review(?:er)?|feedback)\b/;
const REVIEW_HEADING =
  /^\W*review(?:er)?\b|(?<!\b(?:my|our|for|in) (?:\w+ )?)\b(?:review|pr comments|review comments|feedback)\W*$/;
const POINTS_AHEAD = /\b(?:this|these)\b.*[:?]$/;
/** A stack frame, a test runner's verdict, or a program's label such as "NOTE:". */
const OUTPUT_LINE = /^\s*(?:at .*:\d+|(?:FAIL|PASS)|[A-Z]{4,}:)/;
const CLAIMS_RULE = /\b(?:my|our) (?:\w+ )?(?:rule|policy|convention)\b/i;
const HEARSAY = /\b(?:says?|said|wrote|writes|reads?|print(?:s|ed)|according to)\b/i;
/** A paste is announced near the start of a message or a section. */
const OPENING_CHARS = 2000;
const CONTEXT_CHARS = 200;

const isOutput = (paragraph: string): boolean =>
  paragraph.split("\n").some((line) => MACHINE_LINE.test(line) || OUTPUT_LINE.test(line));

/** What follows the last paragraph that looks like a program's. Only an error is taken to end without such a sign. */
function afterOutput(pasted: string, introduction: string): string {
  const paragraphs = pasted.replace(/^\s*\n/, "").split(/\n[ \t\r]*\n/);
  const last = paragraphs.findLastIndex(isOutput);
  return last < 0 && !introduction.includes("error") ? "" : paragraphs.slice(Math.max(last, 0) + 1).join("\n\n");
}

/** The person's part of a text without headings. `isCut` says that a paste in it may run on past the next heading. */
function withoutIntroduced(text: string, isOwnSection: boolean): { typed: string; isCut: boolean } {
  let typed = "";
  let rest = text;
  for (;;) {
    const found = findIntroduction(rest.slice(0, OPENING_CHARS));
    if (!found) return { typed: typed + rest, isCut: false };
    typed += `${rest.slice(0, found.end)}\n`;
    rest = rest.slice(found.end);
    // The end of a block or a quotation is plain to see.
    if (/^\s*[>"“]/.test(rest)) continue;
    const opensWithHeading = rest.trim() === "" && found.clause.trimEnd().endsWith(":");
    if (opensWithHeading || REVIEW.test(found.clause)) return { typed, isCut: true };
    if (!OUTPUT.test(found.clause)) return { typed, isCut: !isOwnSection };
    rest = afterOutput(rest, found.clause);
  }
}

function presentsDocument(opening: string): boolean {
  const line = opening.trim().split("\n").at(-1)?.toLowerCase() ?? "";
  return REVIEW.test(line) || POINTS_AHEAD.test(line);
}

function typedSections(text: string): string {
  const kept: string[] = [];
  let hasOwnHeading = false;
  let pastedLevel = Infinity;
  for (const section of text.split(BEFORE_HEADING)) {
    const [line = "", marks = "", name = ""] = HEADING.exec(section) ?? [];
    if (marks.length > pastedLevel) continue;
    pastedLevel = Infinity;
    const title = name.toLowerCase().trim();
    let body = section.slice(line.length);
    if (line && !hasOwnHeading && presentsDocument(kept.join(""))) break;
    if (OUTPUT_HEADING.test(title)) body = afterOutput(body, title);
    else if (REVIEW_HEADING.test(title)) {
      // As the first heading it is the title of a pasted document, and later it is one section of the person's prompt.
      if (!hasOwnHeading) break;
      pastedLevel = marks.length;
      continue;
    }
    hasOwnHeading ||= line !== "";
    // A line of dashes parts the sections of a prompt, but in plain prose it sets off a paste.
    const divider = hasOwnHeading ? -1 : body.search(DIVIDER);
    const { typed, isCut } = withoutIntroduced(divider < 0 ? body : body.slice(0, divider), hasOwnHeading);
    kept.push(typed);
    if (isCut || divider >= 0) break;
  }
  return kept.join("\n\n");
}

/** Whether the sentence around a quotation makes it the person's rule, as `Remember: "…"` does. */
function isAdopted(quotation: string, at: number, text: string): boolean {
  const end = at + quotation.length;
  const before =
    text
      .slice(Math.max(0, at - CONTEXT_CHARS), at)
      .split(/[.!?] |\n/)
      .at(-1) ?? "";
  const after = /^,? \p{Ll}[^.!?\n]*[.!?]?/u.exec(text.slice(end, end + CONTEXT_CHARS))?.[0] ?? "";
  const sentence = `${before}${LEFT_OUT}${after}`.trim();
  if (HEARSAY.test(sentence) || sentence.endsWith("?") || introducesPaste(before.toLowerCase())) return false;
  return REMEMBER.test(sentence) || CLAIMS_RULE.test(sentence) || durabilityOf(sentence) === "outright";
}

/** The sentences of a message that the person may well have written. They are enough for a note that a model proposes. */
export function likelyOwnSentences(message: string): string[] {
  const [text = ""] = withoutMarkedPastes(message, true).split(MAIL_OR_DIFF, 1);
  const prose = typedSections(text);
  return sentencesOfProse(
    prose.replace(QUOTATION, (quotation: string, _double, _single, at: number) =>
      isAdopted(quotation, at, prose) ? quotation : asNameOrGap(quotation),
    ),
  );
}
