import { amendmentsIn, withoutAmendments } from "./amendment.js";
import { detailsIn, withoutConfirmation } from "./confirmation.js";
import type { Note } from "./note.js";

/** These sessions confirmed or amended the note. */
export function laterSessions({ confirmedBy, body }: Note): string[] {
  const others = [...amendmentsIn(body), ...detailsIn(body)].flatMap(({ sessionId }) => sessionId ?? []);
  return [...new Set([...confirmedBy, ...others])];
}

export const withoutSession = (text: string, sessionId: string): string =>
  withoutAmendments(withoutConfirmation(text, sessionId), sessionId);
