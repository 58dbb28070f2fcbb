import { cut } from "../core/text.js";
import { contentTerms } from "../search/terms.js";
import type { Draft } from "../vault/draft.js";
import type { DigestPart } from "./digest-part.js";
import { causeIn, hasSubject } from "./own-content.js";
import { DECISION, isHedged, REMEMBER, ROOT_CAUSE, sentencesOf } from "./sentences.js";
import { isAmong, ownWordsOf } from "./speakers.js";

const MIN_TERMS = 3;
/** After a label, as in "Root cause: stale cache", a few words are a heading and not a finding. */
const MIN_CAUSE_WORDS = 5;
const MAX_SENTENCE_CHARS = 400;
const TITLE_CHARS = 90;
const MAX_NOTES = 8;

/** Such a sentence depends on its surroundings, and would say nothing alone. */
const POINTS_ELSEWHERE =
  /^(?:to |on |with )?(?:it|this|that|these|those|them|option|approach|the (?:first|second|third|last|other|same|above|former|latter)|your|clear|now|here|still|not|confirmed|found|identified|fixed)\b|:\W*$/i;
const GIVES_REASON = /\b(?:because|since|so that|instead of|rather than|over|not|from)\b|[,:] so\b/i;
const CONTINUES = /^(?:because|that way|this (?:is because|way|means|keeps|avoids)|otherwise|the reason|so|it|they)\b/i;
const SETTLED = /decided|agreed|chose|settled|decision|switching|standardi/i;

const plain = (markdown: string): string => markdown.replace(/\*\*|`/g, "");

interface Statement {
  type: Draft["type"];
  /** The point is what follows the phrase that marks the statement. */
  point: string;
  title: string;
}

function after(sentence: string, phrase: RegExp): string | undefined {
  const match = phrase.exec(sentence);
  return match ? sentence.slice(match.index + match[0].length).replace(/^[\s:,-]*(?:that )?/, "") : undefined;
}

function statementIn(sentence: string, next: string, isTyped: () => boolean): Statement | undefined {
  const stated = after(sentence, ROOT_CAUSE);
  if (stated !== undefined) {
    if (/root cause(?: \w+)?:/i.test(sentence) && stated.split(" ").length < MIN_CAUSE_WORDS) return undefined;
    const lead = sentence.slice(sentence.search(/root cause/i), sentence.length - stated.length);
    const namesSymptom = /^root cause of /i.test(lead);
    const cause = POINTS_ELSEWHERE.test(stated) ? undefined : causeIn(stated, lead);
    if (cause === undefined) return undefined;
    return { type: "bugfix", point: cause, title: `${namesSymptom ? lead : "Root cause: "}${cause}` };
  }
  // Only the person can decide, or ask for something to be kept.
  if (!(REMEMBER.test(sentence) || DECISION.test(sentence)) || !isTyped()) return undefined;
  const remembered = after(sentence, REMEMBER);
  if (remembered !== undefined && !/(?:remember|forget) to\b/i.test(sentence)) {
    const isRule = /from now on|going forward|\b(?:always|never)\b/i.test(sentence);
    return { type: isRule ? "decision" : "discovery", point: remembered, title: remembered };
  }
  const choice = after(sentence, DECISION);
  // "Let's use a loop here" steers one edit; a choice worth keeping is called one, or comes with its reason.
  if (choice === undefined || !(SETTLED.test(sentence) || GIVES_REASON.test(choice) || CONTINUES.test(next)))
    return undefined;
  const title = sentence
    .slice(sentence.search(DECISION))
    .replace(/^(?:we|I)(?:['’]ve| have)? (?:decided|agreed) (?:not to|to not) /i, "do not ")
    .replace(
      /^(?:(?:we|I)(?:['’]ve| have)? (?:decided|agreed) (?:to|that) |let['’]?s |we(?:['’](?:ll|re)| will| are) |(?:the )?decision(?::| is(?: to)?) )/i,
      "",
    );
  return { type: "decision", point: choice.replace(/^(?:not to|to not) /i, ""), title };
}

function titleOf({ title }: Statement): string {
  const whole = title.replace(/[.!。]+$/, "");
  const [claim = whole] = whole.split(/,? (?:because|since|so that|which) |[,:] so |; | [—–-] /);
  const text = cut(contentTerms(claim).length >= 2 && hasSubject(claim) ? claim : whole, TITLE_CHARS);
  // An identifier keeps its case.
  return /^[a-z]+ /.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}

/** Outright decisions and root causes are extracted word for word, without a model. Everything doubtful is left out. */
export function extractStatements({ passages, files }: DigestPart): Draft[] {
  const drafts: Draft[] = [];
  for (const { speaker, text } of passages) {
    if (speaker !== "user" && speaker !== "assistant") continue;
    const sentences = sentencesOf(text);
    let own: string | undefined;
    const isTyped = (sentence: string): boolean => {
      own ??= speaker === "user" ? ownWordsOf(text).sure : "";
      return isAmong(sentence, own);
    };
    sentences.forEach((sentence, index) => {
      if (sentence.length > MAX_SENTENCE_CHARS || sentence.includes("[REDACTED]") || isHedged(sentence)) return;
      const next = sentences[index + 1] ?? "";
      const statement = statementIn(plain(sentence), next, () => isTyped(sentence));
      if (!statement || POINTS_ELSEWHERE.test(statement.point) || contentTerms(statement.point).length < MIN_TERMS)
        return;
      if (!hasSubject(statement.point)) return;
      const pair = `${sentence} ${next}`;
      const belongsToIt =
        statement.type === "bugfix"
          ? /\b(?:now|fix|instead)\b/i.test(next) || CONTINUES.test(next)
          : CONTINUES.test(next);
      const quote =
        belongsToIt && !isHedged(next) && !next.endsWith(":") && next.length < MAX_SENTENCE_CHARS && text.includes(pair)
          ? pair
          : sentence;
      const named = files.filter((file) => quote.includes(file.slice(file.lastIndexOf("/") + 1)));
      drafts.push({
        title: titleOf(statement),
        body: quote,
        type: statement.type,
        certainty: 2,
        evidence: [quote],
        files: named,
      });
    });
  }
  return drafts.slice(-MAX_NOTES);
}
