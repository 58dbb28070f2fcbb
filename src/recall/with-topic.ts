import type { Context } from "../config/context.js";
import { CONFIDENT } from "../search/confidence.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { contentTerms } from "../search/terms.js";
import { nameOf } from "./frame.js";
import { type PromptAnswer, type PromptRequest, type WeighedNote, withinBudget } from "./notes-for-prompt.js";
import { notesOnTopic } from "./notes-on-topic.js";
import { condensePrompt, isForRecall, whySkipped } from "./prompt-text.js";
import { closingQuestion, sessionTopic, type TopicSources } from "./session-topic.js";

/** A note whose title the briefing gave must be closest, since the agent knows of it already. */
const LEAST_CLOSENESS = { sure: 0.08, runnerUp: 0.15, listed: 0.25 };
const BEYOND_DOUBT = 0.9;

/** A project's notes share its vocabulary, so one can match a prompt's words and still be beside the point. */
function isOffTopic(
  { confidence = 0, meaning, replaces, vault }: WeighedNote,
  closeness: number,
  isListed: boolean,
): boolean {
  // Closeness goes by a note's own words in the local index, and these were found another way.
  if (confidence >= BEYOND_DOUBT || meaning || replaces || vault) return false;
  if (confidence < CONFIDENT) return isListed || closeness < LEAST_CLOSENESS.runnerUp;
  return closeness < LEAST_CLOSENESS[isListed ? "listed" : "sure"];
}

type History = Omit<TopicSources, "prompt" | "branch"> & { listed: ReadonlySet<string> };

const NO_HISTORY: History = { reply: "", filesEdited: [], earlier: [], listed: new Set() };

/** The notes that are close to the session's topic follow those that the prompt alone was sure of. */
export function withTopic(
  context: Context,
  indexedVaults: IndexedVault[],
  request: PromptRequest,
  byPrompt: PromptAnswer,
  { listed, ...history }: History = NO_HISTORY,
): PromptAnswer {
  const { prompt, place, seen } = request;
  if (!isForRecall(prompt)) return byPrompt;
  const said = whySkipped(prompt) === "confirmation" ? closingQuestion(history.reply) : condensePrompt(prompt);
  const topic = sessionTopic(indexedVaults, { ...history, prompt: said, branch: place.branch });
  const hasHistory = history.reply !== "" || history.earlier.length > 0;
  const onTopic = notesOnTopic(indexedVaults, { topic: topic.topic, place, seen, listed, hasHistory });
  if (onTopic.length === 0) return { ...byPrompt, topic };

  const closeness = new Map(onTopic.map((entry) => [nameOf(entry), entry.closeness]));
  const isInSession = hasHistory || listed.size > 0;
  const merged = new Map<string, WeighedNote>();
  for (const entry of byPrompt.considered) {
    const name = nameOf(entry);
    const isChecked = isInSession && entry.verdict === "injected" && entry.note.project === place.project;
    const isOff = isChecked && isOffTopic(entry, closeness.get(name) ?? 0, listed.has(name));
    merged.set(name, { ...entry, verdict: isOff ? "weak" : entry.verdict });
  }
  // A prompt that is sure of a note has a subject of its own, and a note that shares no word with it is of the last.
  const asked = byPrompt.considered.some(({ confidence = 0 }) => confidence >= CONFIDENT) && contentTerms(said);
  for (const entry of onTopic) {
    const known = merged.get(nameOf(entry));
    const isPast = asked && !entry.matched.some((term) => asked.includes(term));
    const verdict = known && known.verdict !== "weak" ? known.verdict : isPast ? "weak" : entry.verdict;
    merged.set(nameOf(entry), { ...entry, ...known, verdict, isBrief: (known?.confidence ?? 0) < CONFIDENT });
  }
  const isWeak = ({ verdict }: WeighedNote): number => Number(verdict === "weak" || verdict === "superseded");
  const considered = [...merged.values()].sort((a, b) => isWeak(a) - isWeak(b));
  const answer = withinBudget(context, considered, request);
  // Some note is always a little close to the topic, so the prompt's own reason for silence says more.
  const reason = answer.reason === "weak" && !byPrompt.text ? byPrompt.reason : answer.reason;
  return { ...answer, reason, path: byPrompt.path, topic };
}
