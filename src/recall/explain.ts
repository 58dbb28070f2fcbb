import { CONFIDENT } from "../search/confidence.js";
import type { Verdict } from "./answer.js";
import { rounded } from "./audit-log.js";
import type { PromptAnswer } from "./notes-for-prompt.js";

/** These phrases explain the reasons in the audit log and in `recall --explain`. */
const REASONS: Record<string, string> = {
  match: "a note matched",
  timeline: "the prompt asks what was done",
  briefing: "the briefing",
  rules: "the standing rules, for a subagent",
  frozen: "the session's briefing again",
  empty: "the prompt is empty",
  confirmation: "the prompt is a confirmation",
  "slash-command": "the prompt is a slash command",
  notification: "nobody typed the prompt",
  "no-match": "no note matched",
  weak: `no match reached a confidence of ${CONFIDENT}`,
  seen: "the session has had it already",
  copy: "a copy of it was given",
  changed: "the note changed since it was indexed",
  noise: "the note was called noise in such a situation",
  "no-room": "no room within the caps",
  "no-vault": "the vault is missing",
  "no-index": "the index is being built",
  "ignored-file": "a vendored, lock or configuration file",
  "in-vault": "the file is a note",
  "outside-project": "the file is outside the project",
  cached: "the file was read before",
  cooldown: "another file just got notes",
  "session-cap": "the session's file reads have had their share",
  worker: "Memento's own model is running",
  disabled: "MEMENTO_DISABLE is set",
  paused: "Memento is paused",
  excluded: "this folder is excluded",
  "switched-off": "prompt_recall is off",
};

export const describeReason = (reason: string): string => REASONS[reason] ?? reason;

export interface ExplainedNote {
  path: string;
  vault?: string;
  verdict: Verdict;
  confidence?: number;
  score?: number;
  /** This factor in `score` accounts for the note's project and age. */
  standing?: number;
  /** The prompt covers this share of the note's title. */
  title_covered?: number;
  /** The note holds these stems of the prompt's terms. */
  matched: string[];
  /** This says how close the note is to the session's topic. */
  closeness?: number;
  replaces?: string;
  /** Semantic search adds the cosine of the nearest passage, and the cross-encoder's log odds if it was asked. */
  similarity?: number;
  reranker_score?: number;
}

export interface Explanation {
  reason: string;
  path?: PromptAnswer["path"];
  threshold: number;
  candidates: ExplainedNote[];
}

export function explain({ reason, path, considered }: PromptAnswer): Explanation {
  const candidates = considered.map((entry) => ({
    path: entry.note.shownPath,
    vault: entry.vault,
    verdict: entry.verdict,
    confidence: rounded(entry.confidence),
    score: rounded(entry.score),
    standing: rounded(entry.standing),
    title_covered: rounded(entry.evidence?.titleCovered),
    closeness: rounded(entry.closeness),
    matched: entry.matched ?? [],
    replaces: entry.replaces,
    similarity: rounded(entry.meaning?.cosine),
    reranker_score: rounded(entry.meaning?.judged),
  }));
  return { reason, path, threshold: CONFIDENT, candidates };
}
