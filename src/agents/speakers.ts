import { type Quote, quoteFinder } from "../archive/quotes.js";
import type { Passage } from "../archive/turns.js";
import { optionsPassedOver } from "./chosen-option.js";
import { likelyOwnSentences } from "./likely-own-words.js";
import { ownSentences } from "./snapshot/own-words.js";

/* A passage's speaker is not always its author: the person pastes, and a tool's line holds the agent's command. */

/** Claude Code puts these in the person's mouth when they approve a plan or pick an answer. */
const CHOSEN_BY_PERSON = /^Implement the following plan:|^"[^\n]*" → "/;
const OPENING_CHARS = 60;
const OUTPUT = /^(\$ .*)\n(?:OK|FAILED): ([\s\S]*)/;
const POLITE = String.raw`(?:ok(?:ay)?|great|good|cool|nice|perfect|fine|please)\b[\s,.!]*`;
const AGREES = [
  String.raw`y(?:es|ep|eah|up)|(?:I )?agreed?|approved|sure|absolutely|[ls]gtm|(?:y|correct|exactly|si)(?! \w)`,
  "(?:that )?(?:(?:sounds|looks) (?:good|great|right|fine)|makes sense|works for me)|good (?:idea|call|plan)",
  "go (?:ahead|for it|with)|proceed|do (?:it|that|so)|let['’]?s (?:do|go)|ship it",
  "ja|oui|d['’]accord|s[íì]|sim|да|tak",
].join("|");
/** A bare "OK" or "2" agrees too, but "OK, now the docs" only moves on. Other words of assent count when the model quotes them. */
const YES = new RegExp(
  String.raw`^(?:${POLITE})*(?:${AGREES})(?![\p{L}\p{N}]|,? not?\b)|^(?:👍|はい|好的|是的|可以|네)|^(?:${POLITE})+$|^(?:option )?[\da-d][.)]?$`,
  "iu",
);
const NO =
  /^\W*(?:\w+,? )?(?:no(?:pe)?|nah|not|never|don['’]t|do not|stop|wait|nein|non|нет)(?![\p{L}\p{N}])|^(?:いいえ|不)/iu;
/** An answer with one of these is about what the agent has just said. */
const REFERS_BACK = /\b(?:it|this|that|these|those|them|both|back|option|your?|\d+)\b|\b[A-D]\b(?! [a-z])/;

/** This is one message from the person. */
export interface Message {
  passage: Passage;
  /** This is the message without what is plainly pasted. */
  own: string;
  /** As much of that as is beyond doubt, since a long message or a section under a heading may be a paste. */
  sure: string;
  /** The message follows these words of the agent. */
  answered: Passage[];
  stance: "yes" | "no" | "refers back" | "moves on";
  /** A yes to one of the agent's options is none to these others. */
  passedOver: string[];
}

export interface Speakers {
  messages: Message[];
  /** Neither the person nor their agent wrote these texts: they are output, other agents' reports and pastes. */
  foreign: string[];
  /** The result names the message in which the person typed these words, if there is one. */
  typedIn(quote: string): (Quote & { message: Message }) | undefined;
  /** The result lists the agent's own passages that hold these words. */
  agentsWith(quote: string): Passage[];
}

/** With `isStrict`, all that could be a paste is taken for one. */
export function ownWordsOf(message: string, isStrict = false): Pick<Message, "own" | "sure"> {
  if (CHOSEN_BY_PERSON.test(message)) return { own: message, sure: message };
  const own = isStrict ? ownSentences(message, { isAnyLength: true }) : likelyOwnSentences(message);
  return { own: own.join("\n"), sure: ownSentences(message).join("\n") };
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * A quote from a message passes if it lies in these words of the message. Both lose their quotations and their code
 * alike.
 */
export const isAmong = (quote: string, words: string): boolean => isAmongLetters(quote, lettersOf(words));

function isAmongLetters(quote: string, letters: string): boolean {
  if (letters !== "" && letters.includes(lettersOf(quote))) return true;
  const sentences = likelyOwnSentences(quote).filter((sentence) => !sentence.endsWith(":"));
  const held = sentences.map(lettersOf).filter((sentence) => letters.includes(sentence));
  return held.length > 0 && held.length >= sentences.length / 2 && held.join("").length >= lettersOf(quote).length / 4;
}

export function stanceOf(own: string): Message["stance"] {
  const opening = own.slice(0, OPENING_CHARS);
  if (YES.test(opening)) return "yes";
  return NO.test(opening) ? "no" : REFERS_BACK.test(own) ? "refers back" : "moves on";
}

/**
 * The result says who wrote what in a part of a session. It needs only the passages, so a stored digest of any version
 * will do.
 */
export function speakersOf(passages: Passage[], { isStrict = false } = {}): Speakers {
  const messages: Message[] = [];
  const agents: { passage: Passage; text: string }[] = [];
  const foreign: string[] = [];
  let answered: Passage[] = [];
  for (const [at, passage] of passages.entries()) {
    const { speaker, text } = passage;
    if (speaker === "user") {
      const words = ownWordsOf(text, isStrict);
      const stance = stanceOf(words.own);
      const offer = answered.map((reply) => reply.text).join("\n");
      const passedOver = stance === "no" ? undefined : optionsPassedOver(words.own.trim(), offer);
      messages.push({ passage, ...words, answered, stance: passedOver ? "yes" : stance, passedOver: passedOver ?? [] });
      const letters = lettersOf(words.own);
      foreign.push(...text.split("\n").filter((line) => !isAmongLetters(line, letters)));
      answered = [];
    } else if (speaker === "subagent") foreign.push(text);
    else {
      const [, command = text, output = ""] = (speaker === "tool" && OUTPUT.exec(text)) || [];
      // A commit's output repeats the agent's message.
      const subject = /^\[[^\]\n]+ [\da-f]{7,}\] .*/m.exec(output)?.[0] ?? "";
      agents.push({ passage, text: `${command}\n${subject}` });
      foreign.push(output.replace(subject, ""));
      if (speaker === "assistant")
        answered = passages[at - 1]?.speaker === speaker ? [...answered, passage] : [passage];
    }
  }
  const inMessages = messages.map((message) => ({ message, find: quoteFinder([message.passage]) })).reverse();
  const inAgents = agents.map(({ passage, text }) => ({ passage, find: quoteFinder([{ ...passage, text }]) }));
  return {
    messages,
    foreign,
    typedIn(quote) {
      for (const { message, find } of inMessages) {
        const found = find(quote);
        if (found && isAmong(found.text, message.own)) return { ...found, message };
      }
      return undefined;
    },
    agentsWith: (quote) => inAgents.filter(({ find }) => find(quote)).map(({ passage }) => passage),
  };
}
