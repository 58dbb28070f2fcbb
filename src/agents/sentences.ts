/*
 * People use these phrases to state something outright. They decide what is worth a model call, and what the offline
 * back end extracts.
 */

export const REMEMBER =
  /^(?:(?:please|and|also|ok(?:ay)?|so|oh|now|just),? ){0,3}(?:remember(?: this| that| to|[:,])|don['’]t forget|keep in mind|make a note|note (?:this|that) (?:down|for))|\b(?:for future reference|from now on|going forward)\b|(?<!\b(?:you|I|we) )\bremember this\b|记住|覚えておいて|\bmerk(?:e)? dir\b|\brecuerda que\b|\bsouviens-toi\b/i;

export const DECISION =
  /\b(?:(?:we|I)(?:['’]ve| have)? (?:decided|agreed|chose|settled on)|let['’]?s (?:go with|use|switch to|stick with|standardi[sz]e on)|we(?:['’]ll| will) (?:use|go with|stick with|keep)|we(?:['’]re| are) (?:going with|switching|moving (?:from|to)|sticking with|dropping))\b|^(?:the )?decision(?::| is\b)/i;

export const ROOT_CAUSE =
  /\b(?:the )?root cause(?: of [^,.:]{1,80})?(?: (?:is|was|turned out to be)\b|(?: found| identified)?:)/i;

/** This pattern is tested against a whole prompt that follows a reply. */
export const CORRECTION =
  /^(?:no|nope)[,.!:] +(?!thanks|thank you|that['’]?s (?:all|it|fine|ok)|it['’]?s (?:fine|ok)|nothing|not now)\S+ \S+|^(?:actually,? |no,? )?(?:that|this)(?:['’]s| is) (?:wrong|incorrect|not (?:right|correct|true|how|what))|^(?:actually,? |please )?(?:don['’]t|do not|never|stop) (?:use|using|do|doing)\b|^actually,? .{1,200}\b(?:not|instead|rather than)\b|\bI (?:already )?told you\b/i;

/** This pattern is tested against a prompt. */
export const ASKS_CHOICE =
  /\b(?:should(?:n['’]t)?|shall we|why not|better|best way|would(?:n['’]t)? it|do we (?:need|want))\b[^\n?]{0,300}\?/i;

/** This pattern is tested against a reply. An offer such as "Shall I commit?" weighs nothing. */
export const WEIGHS_CHOICE =
  /\b(?:recommend\w*|trade-?offs?|options?|alternatives?|approach(?:es)?|rather than|instead of|I(?:['’]d| would)|my (?:lean|vote|take|preference))\b/i;

const HEDGE =
  /[?？]\s*$|\b(?:maybe|perhaps|might|may be|could|would|if|unless|whether|probably|possibly|likely|suspect|guess|think|seems?|suppose|not sure|unclear|unknown|(?:haven['’]t|have not|not|never) (?:yet )?(?:decided|agreed)|not yet|still open|TBD)\b/i;

/**
 * A hedged sentence is a question, a guess or a what-if. What follows "because" is the reason, and may well say
 * "would".
 */
export function isHedged(sentence: string): boolean {
  return /[?？]\s*$/.test(sentence) || HEDGE.test(sentence.split(/\b(?:because|since|so that)\b/)[0] ?? "");
}

/** Each sentence is a verbatim stretch of `text`. Code blocks, quotations and tables have none. */
export function sentencesOf(text: string): string[] {
  return text
    .replace(/```[\s\S]*?(?:```|$)/g, "")
    .split("\n")
    .filter((line) => !/^\s*[>|#]/.test(line))
    .flatMap((line) =>
      line.replace(/^\s*(?:[-*]|\d+\.) /, "").split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.) +|(?<=[。！？])/),
    )
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}
