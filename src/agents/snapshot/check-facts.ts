import * as z from "zod";
import { quoteFinder } from "../../archive/quotes.js";
import { MementoError } from "../../core/errors.js";
import { isObject } from "../../core/files.js";
import { redact } from "../../core/redact/redact.js";
import { REDACTED } from "../../core/redact/span.js";
import { oneLine } from "../../core/text.js";
import { WILL_RETRY } from "../../llm/model.js";
import type { AcceptedFact } from "../../queue/snapshot-job.js";
import { parseDraft } from "../../vault/draft.js";
import { asBodyText } from "../../vault/plain-text.js";
import { coverage } from "../duplicates.js";
import { outdates, saysTheSame } from "../stance.js";
import { asFact, isAddition, soundsGeneral } from "./offline-facts.js";
import type { FactRequest } from "./request.js";

const MAX_FACTS = 12;
const MAX_FACT_CHARS = 400;
const MAX_REPLACED = 3;
const USUAL_WEIGHT = 2;
/** This share of a model's wording must be the person's. */
const LEAST_COVERAGE = 0.6;
/** No rewording may bring in figures, paths, addresses or code. */
const LITERAL = /`[^`]+`|\d+(?:\.\d+)*|[\w-]+(?:[./@_][\w-]+)+/g;
const NEGATION =
  /\b(?:not|no|never|without|avoid|stop|instead|rather|over|from(?! now| here)|ban+ed|drop\w*)\b|n['’]t\b/i;

const proposalSchema = z.object({
  evidence: z.string(),
  text: z.string().catch(""),
  scope: z.enum(["project", "general"]).optional().catch(undefined),
  weight: z.int().min(1).max(3).catch(USUAL_WEIGHT),
  same_as: z.int().catch(0),
  replaces: z.array(z.int()).optional().catch(undefined),
});

/** The result is one line of Markdown that opens no comment, not even in code. */
const asLine = (text: string): string =>
  asBodyText(oneLine(redact(text))).replace(/<(?=!--)|%(?=%)|--(?=>)/g, "$&\u2060");

function accept(
  { known, project }: FactRequest,
  wording: string | undefined,
  verdict: { isGeneral: boolean; weight: number; repeats?: string; replaces?: string[] },
): AcceptedFact[] {
  const text = wording && asLine(wording);
  if (!text || text.length > MAX_FACT_CHARS || text.includes(REDACTED) || text.includes("\n")) return [];
  const ours = known.filter((line) => line.isOurs).map((line) => line.text);
  const replaces = (verdict.replaces ?? ours.filter((other) => outdates(text, other))).slice(0, MAX_REPLACED);
  return [{ ...verdict, text, isGeneral: verdict.isGeneral || !project, replaces }];
}

/** What was said outright is kept word for word, without a model. */
export function extractFactsOffline(factRequest: FactRequest): AcceptedFact[] {
  return factRequest.statement.outright.flatMap((sentence) =>
    accept(factRequest, asFact(sentence), {
      isGeneral: soundsGeneral(sentence),
      weight: USUAL_WEIGHT,
      replaces: isAddition(sentence) ? [] : undefined,
    }),
  );
}

/** A model's wording must stay within what the person said, and the facts that it carries on. */
function isFaithful(text: string, quote: string, sources: string): boolean {
  const literals = text.toLowerCase().replaceAll("`", " ").match(LITERAL) ?? [];
  const dropsProhibition =
    /\b(?:never|don['’]t|do not)\b/i.test(quote) && !NEGATION.test(text) && !/[,;]| and /.test(quote);
  return (
    coverage(text, sources) >= LEAST_COVERAGE &&
    literals.every((literal) => sources.toLowerCase().includes(literal)) &&
    (NEGATION.test(sources) || !/\b(?:never|don['’]t|do not)\b/i.test(text)) &&
    !dropsProhibition
  );
}

/** A note's draft says that something should be kept, and on what evidence; the rest is decided as without a model. */
function proposalsIn(answer: unknown): unknown[] {
  if (isObject(answer) && Array.isArray(answer.facts)) return answer.facts;
  if (!isObject(answer) || !Array.isArray(answer.notes))
    throw new MementoError("model", "The model's answer holds no list of facts", WILL_RETRY);
  return answer.notes.flatMap((note) => {
    const parsed = parseDraft(note, { lenient: true });
    return "draft" in parsed ? (parsed.draft.evidence ?? []).map((evidence) => ({ evidence })) : [];
  });
}

/**
 * The model only proposes, and what is kept is decided here. Where its wording strays, the person's own is kept
 * instead.
 */
export function checkFacts(answer: unknown, factRequest: FactRequest): AcceptedFact[] {
  const { statement, known } = factRequest;
  const findQuote = quoteFinder([{ speaker: "user", text: statement.text, time: statement.time }]);
  const check = (proposal: unknown): AcceptedFact[] => {
    const { data } = proposalSchema.safeParse(proposal);
    const quote = data && findQuote(data.evidence)?.text;
    if (!data || !quote) return [];
    // Part of a sentence can say the opposite of the whole.
    const sentence = statement.text.split("\n").find((line) => line.includes(quote)) ?? quote;
    const replaces = data.replaces?.flatMap((number) => known[number - 1]?.text ?? []);
    const sources = [statement.text, factRequest.project, ...(replaces ?? [])].join("\n");
    const isTrusted = data.text.length <= MAX_FACT_CHARS && isFaithful(data.text, sentence, sources);
    const same = known[data.same_as - 1]?.text;
    return accept(factRequest, isTrusted ? data.text : asFact(sentence), {
      isGeneral: data.scope ? data.scope === "general" : soundsGeneral(sentence),
      weight: data.weight,
      repeats: same && !outdates(sentence, same) ? same : undefined,
      replaces: isTrusted ? replaces : undefined,
    });
  };
  const facts = proposalsIn(answer).slice(0, MAX_FACTS).flatMap(check);
  return facts.filter((fact, at) => !facts.slice(0, at).some((other) => saysTheSame(fact.text, other.text)));
}
