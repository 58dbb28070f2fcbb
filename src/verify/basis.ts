import { isAbsolute, relative } from "node:path";
import type { Since } from "../checkout/changes.js";
import type { View } from "../checkout/checkout.js";
import type { CheckoutState } from "../checkout/checkout-state.js";
import { majorOf, spellingsOf } from "../checkout/dependencies.js";
import { type Fact, formatFact, parseBasis } from "../checkout/facts.js";
import { wordOf } from "../checkout/identifiers.js";
import { namesIn, versionsIn } from "../checkout/mentions.js";
import { factsSince, isSource, MAX_TEXT_CHARS, projectPaths, type Statement } from "../checkout/note-facts.js";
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

const namesFile = ({ text, files }: Statement, file: string): boolean =>
  files.includes(file) || text.replaceAll("\\", "").includes(file);

const namesName = ({ text }: Statement, wanted: string): boolean =>
  namesIn(text).some(({ name }) => wordOf(name) === wordOf(wanted));

/** `subject` may be a file, a name, or a dependency whose version the note gives. */
export const mentionsFact = (statement: Statement, subject: string): boolean =>
  namesFile(statement, subject) ||
  namesName(statement, subject) ||
  versionsIn(statement.text, spellingsOf(subject)).length > 0;

function isStillSaid(fact: Fact, statement: Statement): boolean {
  const { file } = fact;
  if (fact.kind !== "dependency")
    return namesFile(statement, file) && (fact.kind === "file" || namesName(statement, fact.name));
  const said = versionsIn(statement.text, spellingsOf(fact.name));
  return said.some((version) => majorOf(file, version) === majorOf(file, fact.major));
}

export interface NoteBasis {
  facts: Fact[];
  /** These facts were recorded, but a person has since taken them out of the note. */
  withdrawn: Fact[];
  since: Since;
}

/** The recorded facts count while the note still says them. For any other note, the checkout shows what it rests on. */
export function basisOf(note: Note, statement: Statement, view: View, memory: CheckoutState): NoteBasis {
  const recorded = parseBasis(note.restsOn);
  const withdrawn = recorded.facts.filter((fact) => !isStillSaid(fact, statement));
  const facts = recorded.facts.filter((fact) => !withdrawn.includes(fact));
  const time = note.date ?? 0;
  if (facts.length === 0 || withdrawn.length > 0) {
    const names = namesIn(statement.text);
    const possible = statement.files.flatMap((file): Fact[] => [
      { kind: "file", file },
      ...names.map(({ name }): Fact => ({ kind: "name", file, name })),
    ]);
    facts.push(...factsSince(statement, view, time), ...possible.filter((fact) => memory.hasSeen(view, fact)));
  } else {
    const added = statement.files.filter((file) => !facts.some((fact) => fact.file === file));
    const present = added.filter((file) => isSource(view, file) || memory.hasSeen(view, { kind: "file", file }));
    facts.push(...present.map((file): Fact => ({ kind: "file", file })));
  }
  const distinct = new Map(facts.map((fact) => [formatFact(fact), fact]));
  return { facts: [...distinct.values()], withdrawn, since: recorded.commit ?? { time } };
}
