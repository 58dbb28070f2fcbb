import type { View } from "../checkout/checkout.js";
import { defines, hasName, wordOf } from "../checkout/identifiers.js";
import { isLocalVariable } from "../checkout/local-variable.js";
import type { Statement } from "../checkout/note-facts.js";
import { isDocument } from "../checkout/test-or-doc.js";
import { advisesAgainst } from "./advice.js";
import type { Verdict } from "./check-fact.js";
import { MAX_CANDIDATES } from "./similarity.js";

const MOVED_SHARE = 0.5;
/** A list of changes goes on naming what was taken away. */
const HISTORY = /(?:^|\/)(?:change(?:log|s)|history|news|release[-_]?notes)\b/i;

const proseLines = (text = ""): string[] => text.match(/\p{L}.{15,}\S/gu) ?? [];

/** A document only tells of a name, so the name lasts while any file has it, and the document while others have its text. */
function hasLeftDocument({ fact, end }: Verdict, { tree }: View): boolean {
  const current = (paths: Iterable<string>): string[] =>
    [...paths].filter((path) => !HISTORY.test(path)).slice(0, MAX_CANDIDATES);
  if (fact.kind === "name")
    return current(tree.filesWith(wordOf(fact.name))).some((path) => hasName(path, tree.read(path) ?? "", fact.name));
  const lines = proseLines(end?.before.read(fact.file));
  const sample = lines.filter((_, at) => at % Math.ceil(lines.length / 8) === 0);
  const moved = sample.filter((line) => current(tree.filesWith(line)).length > 0);
  return moved.length > 0 && moved.length >= sample.length * MOVED_SHARE;
}

/** A fact can end and leave the claim as true as it was. `guessedFrom` is the text, if the fact was only read out of it. */
export function isHarmless(verdict: Verdict, view: View, guessedFrom?: Statement): boolean {
  const { fact, end } = verdict;
  if (fact.kind === "dependency") return false;
  if (isDocument(fact.file) && hasLeftDocument(verdict, view)) return true;
  if (!guessedFrom) return false;
  if (fact.kind === "file") return advisesAgainst(guessedFrom.text, fact.file, true);
  const old = end?.before.read(fact.file) ?? "";
  return (
    advisesAgainst(guessedFrom.text, wordOf(fact.name), defines(fact.file, old, fact.name)) ||
    (view.tree.has(fact.file) && isLocalVariable(fact.file, old, fact.name))
  );
}
