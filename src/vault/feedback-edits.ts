import {
  doubtOf,
  FEEDBACK_PROPERTY,
  type Feedback,
  formatFeedback,
  isUsersMark,
  parseFeedback,
  readFeedback,
  saysWrong,
} from "./feedback.js";
import { parseFrontmatter } from "./frontmatter.js";
import { setProperties } from "./set-properties.js";

/** A note that is praised every week must not grow without end. */
const KEPT_OF_EACH = 20;

const itemsOf = (value: unknown): string[] =>
  [value].flat().filter((item): item is string => typeof item === "string" && !/^(?:|false|no|null|~)$/i.test(item));
const orNone = (items: string[]): string[] | null => (items.length > 0 ? items : null);

/** An agent cannot take back what the person said. */
const mayOverrule = (later: Feedback, by: Feedback["by"]): boolean => later.by === "user" || by === "agent";

/** A verdict takes the place of one on the same occasion, and `helpful` and `noise` undo each other in a situation. */
function replaces(later: Feedback, earlier: Feedback): boolean {
  if (!mayOverrule(later, earlier.by) || later.situation !== earlier.situation) return false;
  if (later.verdict === earlier.verdict) return later.session === earlier.session && later.day === earlier.day;
  return later.verdict !== "wrong" && earlier.verdict !== "wrong";
}

function withDoubtList(text: string, before: string[], doubts: string[], now?: Date): string {
  if (doubts.join("\n") === before.join("\n")) return text;
  const since = doubts.length === 0 ? null : before.length === 0 ? now : undefined;
  return setProperties(text, { doubtful: orNone(doubts), "doubtful-since": since });
}

/** The note's frontmatter must be valid. `helpful` lifts a mark of wrong. */
export function withFeedback(text: string, feedback: Feedback, now: Date): string {
  const { properties } = parseFrontmatter(text);
  const items = itemsOf(properties[FEEDBACK_PROPERTY]).filter((item) => {
    const earlier = parseFeedback(item);
    return !earlier || !replaces(feedback, earlier);
  });
  const oldest = items.filter((item) => parseFeedback(item)?.verdict === feedback.verdict).slice(0, 1 - KEPT_OF_EACH);
  const kept = [...items.filter((item) => !oldest.includes(item)), formatFeedback(feedback)];

  const before = itemsOf(properties.doubtful);
  const doubts = {
    wrong: [...new Set([...before, doubtOf(feedback)])],
    noise: before,
    helpful: before.filter(
      (doubt) => !saysWrong(doubt) || !mayOverrule(feedback, isUsersMark(doubt) ? "user" : "agent"),
    ),
  }[feedback.verdict];
  return withDoubtList(setProperties(text, { [FEEDBACK_PROPERTY]: kept }), before, doubts, now);
}

/** The verdicts of forgotten sessions go. A wrong note does not become true by that, so its mark loses only the reason. */
export function withoutFeedback(text: string, isForgotten: (session: string) => boolean): string {
  if (!text.includes(FEEDBACK_PROPERTY)) return text;
  const { properties, problem } = parseFrontmatter(text);
  const items = problem ? [] : itemsOf(properties[FEEDBACK_PROPERTY]);
  const gone = items.filter((item) => isForgotten(parseFeedback(item)?.session ?? ""));
  if (gone.length === 0) return text;
  const wrong = readFeedback(gone).filter(({ verdict }) => verdict === "wrong");
  const bare = new Map(wrong.map((feedback) => [doubtOf(feedback), doubtOf({ by: feedback.by })]));
  const before = itemsOf(properties.doubtful);
  const rest = setProperties(text, { [FEEDBACK_PROPERTY]: orNone(items.filter((item) => !gone.includes(item))) });
  return withDoubtList(rest, before, [...new Set(before.map((doubt) => bare.get(doubt) ?? doubt))]);
}
