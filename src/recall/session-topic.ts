import { privateSpans } from "../core/redact/redact.js";
import { replaceSpans } from "../core/redact/span.js";
import { readSummary } from "../search/index-file.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { frequenciesOf } from "../search/postings.js";
import { contentTerms } from "../search/terms.js";
import { addTerms, inverseFrequency, lengthOf, type Topic } from "../search/topic.js";
import { isTrunk } from "../vault/branch-names.js";

/** A prompt of a few words or more weighs 1, so a change of subject takes over at once. */
const WEIGHTS = { earlier: 0.5, reply: 0.6, branch: 0.5, files: 0.4 };
/** What was said earlier loses half of its weight with each prompt. */
const MEMORY = { fade: 0.5, reply: 0.3 };
const FULL_PROMPT_TERMS = 4;
const READ_CHARS = { opening: 1100, closing: 400 };
const KEPT_TERMS = 48;

/** This is what the agent did in its last turn. The texts are raw. */
export interface LastTurn {
  reply: string;
  filesEdited: string[];
}

export interface TopicSources extends LastTurn {
  prompt: string;
  branch?: string;
  earlier: Topic;
}

export interface SessionTopic {
  /** This is what the session is about now. */
  topic: Topic;
  /** The next prompt takes this as what was said earlier. */
  memory: Topic;
}

type Vector = Map<string, number>;

const withoutPrivateText = (text: string): string =>
  /<\/?private/i.test(text) ? replaceSpans(text, privateSpans(text), "") : text;

/** A reply opens with its result, and closes with what it proposes. */
const bothEnds = (reply: string): string =>
  `${reply.slice(0, READ_CHARS.opening)} ${reply.slice(READ_CHARS.opening).slice(-READ_CHARS.closing)}`;

/** A "yes" is about the question that closed the reply. */
export const closingQuestion = (reply: string): string =>
  /[^.!?\n]*\?(?=\W*$)/.exec(withoutPrivateText(reply).slice(-READ_CHARS.closing))?.[0] ?? "";

function mix(...parts: [Iterable<[string, number]>, number][]): Vector {
  const sum: Vector = new Map();
  for (const [vector, share] of parts)
    for (const [term, weight] of vector) sum.set(term, (sum.get(term) ?? 0) + share * weight);
  return sum;
}

/** Only terms that a note already holds are kept, so the topic needs no redaction before it is stored. */
export function sessionTopic(indexedVaults: IndexedVault[], sources: TopicSources): SessionTopic {
  const { earlier, branch = "", filesEdited } = sources;
  const texts = [
    withoutPrivateText(sources.prompt),
    bothEnds(withoutPrivateText(sources.reply)),
    isTrunk(branch) ? "" : branch,
    filesEdited.map((file) => file.split("/").slice(-2).join(" ")).join(" "),
  ].map((text) => addTerms(new Map(), contentTerms(text), 1));

  const terms = new Set([...texts, earlier].flatMap((vector) => [...vector].map(([term]) => term)));
  const holders = new Map<string, number>();
  let notes = 0;
  for (const { database } of indexedVaults) {
    notes += readSummary(database).notes;
    for (const [term, frequency] of frequenciesOf(database, terms))
      holders.set(term, (holders.get(term) ?? 0) + frequency.notes);
  }
  const [prompt = [], reply = [], onBranch = [], files = []] = texts.map((vector) => {
    for (const [term, weight] of vector) vector.set(term, weight * inverseFrequency(holders.get(term) ?? 0, notes));
    return mix([vector, 1 / (lengthOf(vector) || 1)]);
  });
  const heaviest = (vector: Vector, scale: number): Topic =>
    [...vector]
      .filter(([term]) => holders.has(term))
      .sort((a, b) => b[1] - a[1])
      .slice(0, KEPT_TERMS)
      .map(([term, weight]) => [term, Math.round(1000 * scale * weight) / 1000]);

  const strength = Math.min(1, (texts[0]?.size ?? 0) / FULL_PROMPT_TERMS);
  const now = mix(
    [prompt, strength],
    [earlier, WEIGHTS.earlier],
    [reply, WEIGHTS.reply],
    [onBranch, WEIGHTS.branch],
    [files, WEIGHTS.files],
  );
  return {
    // A session that has said little is not scaled up, or one word would make a whole topic.
    topic: heaviest(now, 1 / Math.max(lengthOf(now), 0.8)),
    memory: heaviest(mix([earlier, MEMORY.fade], [prompt, strength], [reply, MEMORY.reply]), 1),
  };
}
