import { contentTerms } from "../../search/terms.js";
import { FROM_NOW_ON, OPENERS } from "./durability.js";

const EVERYWHERE =
  /\b(?:(?:all|every|any|each)(?: of)?(?: my| our)? (?:projects?|repos?|repositor(?:y|ies))|across projects|globally|call me|my name|(?:answer|reply|respond|talk|speak)(?:(?: to)? me)? in)\b|^I (?:always |generally |usually |never )?(?:prefer|want|use)\b/i;
const HERE = /\b(?:here|(?:this|the) (?:repo|repository|project|codebase|service|app))\b/i;
/** Such a sentence depends on the conversation, and would say nothing alone. */
const POINTS_ELSEWHERE =
  /^(?:(?:always|never|don['’]t|do not|please|just|let['’]s|we|you|should) )*(?:\w+ )?(?:it|this|that|these|those|them|so|the same)\b(?! (?:repo|project|codebase))|\b(?:like (?:this|that)|th(?:is|at) way|the (?:above|former|latter|other one)|option \w)\b|“…”/i;

/** A fact is its project's unless the words say otherwise: in the wrong project it would mislead. */
export const soundsGeneral = (sentence: string): boolean => EVERYWHERE.test(sentence) && !HERE.test(sentence);

/** "Also support Node 22" takes nothing back. An "also" that opens the sentence only joins it to the last. */
export const isAddition = (sentence: string): boolean =>
  /\b(?:also|in addition)\b|\b(?:too|as well)\W*$/i.test(sentence.replace(OPENERS, ""));

/**
 * A fact is the person's own sentence, without the words that only introduce it. The result is undefined when it cannot
 * stand alone.
 */
export function asFact(sentence: string): string | undefined {
  const opened = sentence.replaceAll("**", "").replace(OPENERS, "");
  const cue = FROM_NOW_ON.exec(opened);
  const rest = cue ? opened.slice(cue.index + cue[0].length) : "";
  const bare = cue?.index === 0 ? rest : cue && /^\W*$/.test(rest) ? opened.slice(0, cue.index) : opened;
  const point = bare
    .replace(/^[\s,:;–—-]+|[\s,;?]+$/g, "")
    .replace(OPENERS, "")
    .replace(/^(?:can|could|would|will) you (?:please )?/i, "");
  if (POINTS_ELSEWHERE.test(point) || point.endsWith(":") || contentTerms(point).length < 2) return undefined;
  // A name such as pnpm keeps its case.
  const text = point.replace(/^[a-z](?=[a-z'’]* (?!is\b))/, (first) => first.toUpperCase());
  return /[.!。！]$/.test(text) ? text : `${text}.`;
}
