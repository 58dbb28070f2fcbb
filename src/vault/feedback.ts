import { oneLine } from "../core/text.js";

/*
 * A note keeps the verdicts on it in one list property, which sync merges item by item. A wrong note also gets a doubt,
 * and only that keeps it out of recall, so whatever lifts a doubt brings the note back.
 */

export const FEEDBACK_PROPERTY = "recall-feedback";
export const VERDICTS = ["wrong", "noise", "helpful"] as const;
const MARKED_WRONG = "marked wrong";

export interface Feedback {
  day: string;
  verdict: (typeof VERDICTS)[number];
  by: "user" | "agent";
  session?: string;
  /** This says where recall gave the note, as `src/recall/situation.ts` words it. */
  situation?: string;
  reason?: string;
}

const ENTRY =
  /^(\d{4}-\d\d-\d\d) (wrong|noise|helpful) by (user|agent)(?: in ([\w.-]+))?(?: at `([^`]*)`)?(?:: (.*))?$/;

export function formatFeedback({ day, verdict, by, session, situation, reason }: Feedback): string {
  const where = `${session ? ` in ${session}` : ""}${situation ? ` at \`${situation}\`` : ""}`;
  return `${day} ${verdict} by ${by}${where}${reason ? `: ${reason}` : ""}`;
}

/** The result is undefined for an item that is not a verdict, such as a person's own remark. */
export function parseFeedback(item: unknown): Feedback | undefined {
  const [, day, verdict, by, session, situation, reason] =
    (typeof item === "string" && ENTRY.exec(oneLine(item))) || [];
  return day ? ({ day, verdict, by, session, situation, reason } as Feedback) : undefined;
}

export const readFeedback = (value: unknown): Feedback[] => [value].flat().flatMap((item) => parseFeedback(item) ?? []);

export const doubtOf = ({ by, reason }: Pick<Feedback, "by" | "reason">): string =>
  `${MARKED_WRONG}${by === "agent" ? " by an agent" : ""}${reason ? `: ${reason}` : ""}`;

/** The text may be one doubt, or all of a note's doubts as the index joins them. */
export const saysWrong = (doubt: string | null | undefined): boolean =>
  doubt?.toLowerCase().startsWith(MARKED_WRONG) === true;

/** This SQL condition selects the notes that nobody has marked wrong. */
export const NOT_WRONG = `coalesce(doubt, '') NOT LIKE '${MARKED_WRONG}%'`;

/** The text is one doubt. Only the person may lift such a mark. */
export const isUsersMark = (doubt: string): boolean => saysWrong(doubt) && !doubt.startsWith(doubtOf({ by: "agent" }));
