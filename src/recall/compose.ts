import { type Answer, type Considered, type Picking, pickNotes } from "./answer.js";
import { frame, noteLines } from "./frame.js";

interface Budget<Note> extends Required<Picking<Note>> {
  /** This limit covers the whole text, including the frame. */
  chars: number;
  now: number;
}

/** Each of the `considered` notes gets a line in the frame if it deserves one and fits. */
export function composeAnswer<Note extends Considered>(
  considered: Note[],
  budget: Budget<Note>,
  heading = "",
): Answer<Note> {
  const picked = pickNotes(considered, budget);
  const vault = picked.every(({ isBrief }) => isBrief) ? undefined : budget.vault;
  const [shown, lines] = noteLines(picked, budget.chars - frame(vault, heading).length, budget.now);
  for (const entry of picked) if (!shown.includes(entry)) entry.verdict = "no-room";
  if (shown.length > 0) return { text: frame(vault, heading + lines), reason: "match", considered };
  const held = considered.find(({ verdict }) => verdict !== "weak" && verdict !== "superseded");
  return { text: "", reason: held?.verdict ?? (considered.length > 0 ? "weak" : "no-match"), considered };
}
