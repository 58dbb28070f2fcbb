import { majorOf, spellingsOf } from "./dependencies.js";
import type { Fact } from "./facts.js";
import { wordOf } from "./identifiers.js";
import { namesIn, versionsIn } from "./mentions.js";
import type { Statement } from "./note-facts.js";

const namesFile = ({ text, files }: Statement, file: string): boolean =>
  files.includes(file) || text.replaceAll("\\", "").includes(file);

const namesName = ({ text }: Statement, wanted: string): boolean =>
  namesIn(text).some(({ name }) => wordOf(name) === wordOf(wanted));

/** `subject` may be a file, a name, or a dependency whose version the note gives. */
export const mentionsFact = (statement: Statement, subject: string): boolean =>
  namesFile(statement, subject) ||
  namesName(statement, subject) ||
  versionsIn(statement.text, spellingsOf(subject)).length > 0;

export function isSaid(fact: Fact, statement: Statement): boolean {
  const { file } = fact;
  if (fact.kind !== "dependency")
    return namesFile(statement, file) && (fact.kind === "file" || namesName(statement, fact.name));
  const said = versionsIn(statement.text, spellingsOf(fact.name));
  return said.some((version) => majorOf(file, version) === majorOf(file, fact.major));
}
