import type { Context } from "../config/context.js";
import { CONFIDENT } from "../search/confidence.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { type RankedNote, type Ranking, type RankOptions, rankNotes } from "../search/rank.js";
import { type Answer, type Considered, silence, toShownNote, type Verdict } from "./answer.js";
import { composeAnswer } from "./compose.js";
import { nameOf } from "./frame.js";
import { withNamedProjects } from "./named-projects.js";
import { notesFor, type Place } from "./place.js";
import { condensePrompt, isForRecall, whySkipped } from "./prompt-text.js";
import type { SessionTopic } from "./session-topic.js";
import { isNoiseIn, promptSituation, withFavour } from "./situation.js";

export const PROMPT_BUDGET = { notes: 4, chars: 900 };
/** Once one note is worth speaking of, a likely second costs a line rather than an interruption. */
const WORTH_ADDING = 0.2;
export const PROMPT_EFFORT = { postings: 5000, lists: 24, pool: 24, weighed: 8, bodyChars: 20_000 };

export interface PromptRequest {
  prompt: string;
  place: Place;
  /** The session has already had the notes with these names. */
  seen: ReadonlySet<string>;
  now: number;
  /** Semantic search supplies one ranking for each indexed vault. */
  rankings?: Ranking[];
}

export function promptRankOptions(
  { settings }: Context,
  indexed: IndexedVault,
  { place, now }: PromptRequest,
): RankOptions {
  return { settings, now, project: place.project, filter: notesFor(place, indexed), effort: PROMPT_EFFORT };
}

export type WeighedNote = Considered & Partial<Omit<RankedNote, "note">>;

export interface PromptAnswer extends Answer<WeighedNote> {
  path?: Ranking["path"];
  topic?: SessionTopic;
}

/**
 * The answer holds the notes for a prompt, or is silent. Hooks, the MCP server and `memento recall` all answer through
 * this.
 */
export function recallForPrompt(context: Context, indexedVaults: IndexedVault[], request: PromptRequest): PromptAnswer {
  const { prompt, place, seen } = request;
  const skipped = whySkipped(prompt);
  // The name of a slash command is its subject.
  if (skipped && !(skipped === "slash-command" && isForRecall(prompt))) return silence(skipped);

  const text = condensePrompt(prompt);
  let path: Ranking["path"] = "fast";
  const ranked = indexedVaults.flatMap((indexed, at) => {
    const ranking =
      request.rankings?.[at] ?? rankNotes(indexed.database, text, promptRankOptions(context, indexed, request));
    if (ranking.path === "deep") path = "deep";
    return ranking.notes.map((entry) => ({ ...withFavour(entry), ...toShownNote(entry.note, indexed, place) }));
  });
  // A runner-up goes only with a sure note that is new to the session, or a repeated prompt would get ever weaker ones.
  const isNew = (entry: (typeof ranked)[number]): boolean =>
    !seen.has(nameOf(entry)) && !isNoiseIn(entry.note, promptSituation(entry.matched));
  const bar = ranked.some((entry) => entry.confidence >= CONFIDENT && isNew(entry)) ? WORTH_ADDING : CONFIDENT;
  const verdictOf = ({ note, confidence }: (typeof ranked)[number]): Verdict =>
    note.successor !== null ? "superseded" : confidence >= bar ? "injected" : "weak";
  const isSure = ({ confidence = 0 }: WeighedNote): number => Number(confidence >= CONFIDENT);
  const considered = ranked
    .map((entry) => ({ ...entry, verdict: verdictOf(entry) }))
    .sort((a, b) => isSure(b) - isSure(a) || b.score - a.score);
  const answer = withinBudget(context, considered, request);
  return { ...answer, reason: (!answer.text && skipped) || answer.reason, path };
}

export function withinBudget({ settings, vault }: Context, considered: WeighedNote[], { seen, now }: PromptRequest) {
  const most = Math.min(settings.recall_max_notes, PROMPT_BUDGET.notes);
  const situation = ({ matched }: WeighedNote): string => promptSituation(matched);
  return composeAnswer(considered, { most, chars: PROMPT_BUDGET.chars, seen, vault, now, situation });
}

export const promptRequestFor = (indexedVaults: IndexedVault[], request: PromptRequest): PromptRequest => ({
  ...request,
  place: withNamedProjects(request.place, indexedVaults, condensePrompt(request.prompt)),
});
