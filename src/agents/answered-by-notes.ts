import type { NoteIndex } from "../search/note-index.js";
import { contentTerms } from "../search/terms.js";
import { readNotes } from "../vault/note.js";
import { coverage } from "./duplicates.js";

const ANSWERED_COVERAGE = 0.7;
const CANDIDATES = 3;
const QUESTION = /[?？]|^(?:what|why|how|when|where|which|who|is|are|does|do|did|remind me|explain|tell me)\b/i;
const PLEASANTRY = /^(?:(?:ok(?:ay)?|thanks?|thank you|great|got it|cool|nice|yes|right|bye)[\s,.!]*)+$/i;

/** The requests pass if the person only asked questions, each of which one note covers. */
export function isAnsweredByNotes(vault: string, index: NoteIndex, project: string, requests: string[]): boolean {
  const questions = requests.filter((request) => !PLEASANTRY.test(request));
  const isAnswered = (question: string): boolean =>
    QUESTION.test(question) &&
    contentTerms(question).length >= 2 &&
    readNotes(vault, index.nearest(question, { project, limit: CANDIDATES })).some(
      ({ title, tags, body }) => coverage(question, [title, ...tags, body].join(" ")) >= ANSWERED_COVERAGE,
    );
  return questions.length > 0 && questions.every(isAnswered);
}
