import type { Since } from "../checkout/changes.js";
import type { View } from "../checkout/checkout.js";
import type { CheckoutState } from "../checkout/checkout-state.js";
import { type Fact, holdsIn, pathsOf } from "../checkout/facts.js";
import { mentionsFact } from "../checkout/said.js";
import { redact } from "../core/redact/redact.js";
import type { Note } from "../vault/note.js";
import { basisOf, statementOf } from "./basis.js";
import { checkFact, reasonFor, subjectOf, type Verdict } from "./check-fact.js";
import { isHarmless } from "./harmless-end.js";

export interface Finding {
  /** The facts are listed both as recorded and as followed. */
  facts: Fact[];
  /** These are the facts as recorded, when they held at `since`. */
  recorded: Fact[];
  isStated: boolean;
  /** The note lists these files. */
  files: string[];
  since: Since;
  /** A change to one of these files could alter the finding. */
  watched: string[];
  reasons: string[];
  /** Something is absent, and nothing here shows that it was taken away. */
  isUnsure: boolean;
  isUncommitted: boolean;
  renamed: { from: string; to: string; isUncommitted: boolean }[];
}

type Outcome = Verdict & { recorded: Fact };

const subject = (fact: Fact): string => (fact.kind === "file" ? fact.file : fact.name);

/** A name or a version holds while any of the note's files has it, and a file lives on in the names that left it. */
function isCarriedOn({ recorded }: Outcome, all: Outcome[]): boolean {
  if (recorded.kind !== "file")
    return all.some(
      ({ state, fact }) => state === "holds" && fact.kind === recorded.kind && fact.name === recorded.name,
    );
  const parts = all.filter((other) => other.recorded.kind !== "file" && other.recorded.file === recorded.file);
  return parts.length > 0 && parts.every(({ state }) => state === "holds");
}

function isUncommitted({ history }: View, { state, fact, isUncommitted }: Verdict): boolean {
  return isUncommitted || (state === "holds" && !(history && holdsIn(history.commits.filesAt(history.tip), fact)));
}

/**
 * The note is checked against its branch. Those of its `earlier` reasons that this checkout cannot judge still stand.
 */
export function checkNote(note: Note, earlier: string[], view: View, root: string, memory: CheckoutState): Finding {
  const statement = statementOf(note, root);
  const { facts, withdrawn, since, isStated } = basisOf(note, statement, view, memory);
  const outcomes = facts.map((recorded): Outcome => ({ recorded, ...checkFact(view, recorded, since, memory) }));
  for (const { state, fact } of outcomes) if (state === "holds") memory.witness(view, fact);
  for (const outcome of outcomes)
    if (outcome.state === "ended" && isHarmless(outcome, view, isStated ? undefined : statement))
      outcome.state = "holds";

  const failing = outcomes.filter((outcome) => outcome.state !== "holds" && !isCarriedOn(outcome, outcomes));
  const unknown = failing.filter(({ state }) => state === "unknown");
  const ended = failing.filter(({ state }) => state === "ended").map(({ fact }) => fact);
  const goneFiles = ended.filter(({ kind }) => kind === "file").map(({ file }) => file);
  const reasons = ended
    .filter(({ kind, file }) => kind === "file" || !goneFiles.includes(file))
    .map((fact) => redact(reasonFor(view, fact)));

  const bothOf = ({ recorded, fact }: Outcome): Fact[] => (recorded === fact ? [fact] : [recorded, fact]);
  const decided = [...withdrawn, ...outcomes.filter((outcome) => !unknown.includes(outcome)).flatMap(bothOf)];
  const standing = earlier.filter((reason) => {
    const about = subjectOf(reason);
    return !decided.some((fact) => subject(fact) === about) && mentionsFact(statement, about);
  });
  const followed = outcomes.flatMap(bothOf);
  return {
    facts: followed,
    recorded: facts,
    isStated,
    files: statement.files,
    since,
    watched: [...statement.files, ...followed.flatMap(pathsOf)],
    reasons: [...new Set([...reasons, ...standing])],
    isUnsure: unknown.length > 0 || (!isStated && facts.length === 0 && statement.files.length > 0),
    isUncommitted: earlier.length + reasons.length > 0 && outcomes.some((outcome) => isUncommitted(view, outcome)),
    renamed: outcomes
      .filter(({ state, recorded, fact }) => state === "holds" && fact.kind === "file" && fact.file !== recorded.file)
      .map(({ recorded, fact, isUncommitted }) => ({ from: recorded.file, to: redact(fact.file), isUncommitted })),
  };
}
