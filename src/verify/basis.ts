import { isAbsolute, relative } from "node:path";
import type { Since } from "../checkout/changes.js";
import type { View } from "../checkout/checkout.js";
import type { CheckoutState } from "../checkout/checkout-state.js";
import { type Fact, formatFact, parseBasis } from "../checkout/facts.js";
import { namesIn } from "../checkout/mentions.js";
import { factsSince, isSource, MAX_TEXT_CHARS, projectPaths, type Statement } from "../checkout/note-facts.js";
import { isSaid } from "../checkout/said.js";
import { redact } from "../core/redact/redact.js";
import type { Note } from "../vault/note.js";
import { claimOf } from "../vault/note-text.js";

export function statementOf(note: Note, root: string): Statement {
  const top = note.project && isAbsolute(note.project) ? note.project : root;
  return {
    text: redact([note.title, note.validityContext ?? "", claimOf(note.body)].join("\n\n")).slice(0, MAX_TEXT_CHARS),
    files: projectPaths(note.files.map((file) => (isAbsolute(file) ? relative(top, file) : file))),
  };
}

export interface NoteBasis {
  facts: Fact[];
  /** These facts were recorded, but a person has since taken them out of the note. */
  withdrawn: Fact[];
  since: Since;
  /** The facts are the ones that the note's author gave, and none was guessed from its text. */
  isStated: boolean;
}

/** The recorded facts count while the note still says them. For any other note, the checkout shows what it rests on. */
export function basisOf(note: Note, statement: Statement, view: View, memory: CheckoutState): NoteBasis {
  const recorded = parseBasis(note.restsOn);
  const withdrawn = recorded.facts.filter((fact) => !isSaid(fact, statement));
  const facts = recorded.facts.filter((fact) => !withdrawn.includes(fact));
  const time = note.date ?? 0;
  const isStated = recorded.isStated === true && withdrawn.length === 0;
  if (!isStated && (facts.length === 0 || withdrawn.length > 0)) {
    const names = namesIn(statement.text);
    const possible = statement.files.flatMap((file): Fact[] => [
      { kind: "file", file },
      ...names.map(({ name }): Fact => ({ kind: "name", file, name })),
    ]);
    facts.push(...factsSince(statement, view, time), ...possible.filter((fact) => memory.hasSeen(view, fact)));
  } else if (!isStated) {
    const added = statement.files.filter((file) => !facts.some((fact) => fact.file === file));
    const present = added.filter((file) => isSource(view, file) || memory.hasSeen(view, { kind: "file", file }));
    facts.push(...present.map((file): Fact => ({ kind: "file", file })));
  }
  facts.push(
    ...(recorded.unnamed ?? []).filter(({ kind, file }) => kind === "dependency" || statement.files.includes(file)),
  );
  const distinct = new Map(facts.map((fact) => [formatFact(fact), fact]));
  return { facts: [...distinct.values()], withdrawn, isStated, since: recorded.commit ?? { time } };
}
