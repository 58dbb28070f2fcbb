import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import type { Draft } from "../vault/draft.js";
import { type Names, namesOf } from "../vault/link-names.js";
import type { Note } from "../vault/note.js";
import { asNoteBeside, targetOf } from "./amend.js";
import { overlookedIn } from "./overlooked.js";
import type { SavedNote } from "./save-notes.js";

/**
 * A draft that may not amend its note is saved beside it. Once the drafts are saved, `warnings` tells their author of
 * each amendment that was not made, and of text that one dropped unasked.
 */
export function amendmentsAsked(
  { vault }: Context,
  asked: Draft[],
  mayAmend: (note: Note, draft: Draft) => boolean,
): { drafts: Draft[]; warnings(saved: SavedNote[]): string[] } {
  const names: Names = asked.some(({ amends }) => amends) ? namesOf(vault) : new Map();
  const plans = asked.map((draft) => {
    const note = targetOf(vault, draft, names);
    if (!note) return { draft, reason: "no current note has that name" };
    if (mayAmend(note, draft))
      return { draft, reason: "its wording is not as Memento wrote it", lost: overlookedIn(note, draft) };
    const reason = "it is the user's rule, and the evidence does not quote them changing it in this session";
    return { draft: asNoteBeside(note, draft), reason };
  });
  return {
    drafts: plans.map(({ draft }) => draft),
    warnings: (saved) =>
      asked.flatMap(({ amends }, at) => {
        if (!amends) return [];
        const [name, { reason, lost = [] } = {}] = [cut(oneLine(redact(amends)), 100), plans[at]];
        if (!saved[at]?.amended)
          return `"${name}" was not amended, since ${reason}. The draft is in ${saved[at]?.path}.`;
        const sentences = cut(oneLine(redact(lost.join(" "))), 1000);
        return sentences
          ? `"${name}" lost this text. If it still holds, amend the note again with it: ${sentences}`
          : [];
      }),
  };
}
