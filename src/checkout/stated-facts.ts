import type { View } from "./checkout.js";
import { type Fact, formatFact } from "./facts.js";
import { defines, hasName, isDistinctive, wordOf } from "./identifiers.js";
import { namesIn } from "./mentions.js";
import { projectPaths, type Statement } from "./note-facts.js";
import { isTestOrDoc } from "./test-or-doc.js";

const MAX_STATED = 10;
const MAX_READ = 200;
/** A name that more files have is too common to say which of them is meant. */
const MAX_HOMES = 3;

/** The files that declare a name are its homes. A name that nothing declares is at home where it is used. */
function homesOf(name: string, { tree }: View): string[] {
  const paths = tree.filesWith(wordOf(name)).filter((path) => !isTestOrDoc(path));
  if (paths.length > MAX_READ) return [];
  const having = (has: typeof defines): string[] => paths.filter((path) => has(path, tree.read(path) ?? "", name));
  const declaring = having(defines);
  const homes = declaring.length === 0 && isDistinctive(name) ? having(hasName) : declaring;
  return homes.length <= MAX_HOMES ? homes : [];
}

/**
 * Each entry of a draft's `depends_on` is sought in the repository: first in the draft's `files`, then anywhere. One that
 * is not there is dropped. `factsOf` tells which of a statement's facts the repository has.
 */
export function statedFacts(
  entries: string[],
  files: string[],
  view: View,
  factsOf: (statement: Statement) => Fact[],
): Fact[] {
  const facts = entries.slice(0, MAX_STATED).flatMap((written): Fact[] => {
    const entry = written.replaceAll("`", "").trim();
    const [path] = projectPaths([entry]);
    const file = factsOf({ text: "", files: [entry] }).filter((fact) => fact.file === path);
    if (file.length > 0) return file;
    const versions = factsOf({ text: entry, files }).filter(({ kind }) => kind === "dependency");
    if (versions.length > 0) return versions;

    // An entry such as `total() in src/cart.js` says where to look.
    const [, span = entry, place] = /^(.+) in (\S+)$/.exec(entry) ?? [];
    const text = `\`${span}\``;
    const namesAmong = (paths: string[]): Fact[] =>
      factsOf({ text, files: paths }).filter(({ kind }) => kind === "name");
    const near = namesAmong(place ? [place] : files);
    const last = namesIn(text).at(-1);
    const names = near.length > 0 || !last ? near : namesAmong(homesOf(last.name, view));
    return names.flatMap((fact): Fact[] => [{ kind: "file", file: fact.file }, fact]);
  });
  return [...new Map(facts.map((fact) => [formatFact(fact), fact])).values()];
}
