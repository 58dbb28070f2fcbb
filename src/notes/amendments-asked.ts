import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import type { Draft } from "../vault/draft.js";
import { type Names, namesOf } from "../vault/link-names.js";
import type { Note } from "../vault/note.js";
import { asNoteBeside, targetOf } from "./amend.js";
import type { SavedNote } from "./save-notes.js";

/**
 * A draft that may not amend its note is saved beside it. Once the drafts are saved, `warnings` tells their author of
 * each amendment that was not made.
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
    if (mayAmend(note, draft)) return { draft, reason: "its wording is not as Memento wrote it" };
    const reason = "it is the user's rule, and the evidence does not quote them changing it in this session";
    return { draft: asNoteBeside(note, draft), reason };
  });
  return {
    drafts: plans.map(({ draft }) => draft),
    warnings: (saved) =>
      asked.flatMap(({ amends }, at) =>
        amends && !saved[at]?.amended
          ? `"${cut(oneLine(redact(amends)), 100)}" was not amended, since ${plans[at]?.reason}. The draft is in ${saved[at]?.path}.`
          : [],
      ),
  };
}
