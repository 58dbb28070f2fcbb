import { posix } from "node:path";
import { isInside } from "../core/files.js";
import { DAY_MS } from "../core/time.js";
import { changesTo, endOf } from "./changes.js";
import type { View } from "./checkout.js";
import { declaredIn, majorOf, majorText, manifestsAmong, spellingsOf } from "./dependencies.js";
import { type Fact, formatFact, holdsIn, isProjectPath } from "./facts.js";
import { defines, wordOf } from "./identifiers.js";
import { mentionsRemoval, namesIn, pathsIn, versionsIn } from "./mentions.js";
import type { Files } from "./tree.js";

const MAX_FILES = 20;
const MAX_MANIFESTS = 60;
export const MAX_TEXT_CHARS = 20_000;

/** A statement is what a note says, without its evidence, and the files that it lists. */
export interface Statement {
  text: string;
  files: string[];
}

/** The result is true if the test passes for any state of the file that the note may be about. */
type Ever = (subject: Pick<Fact, "kind" | "file">, test: (files: Files) => boolean) => boolean;

export const projectPaths = (paths: string[]): string[] =>
  [...new Set(paths.map((path) => posix.normalize(path).replace(/\/$|(?::\d+){1,2}$/, "")))].filter(isProjectPath);

/** What git ignores comes and goes with every build, and may hold secrets. */
export function isSource(view: View, path: string): boolean {
  const paths = view.tree.paths();
  if (!view.history || paths.has(path)) return view.history !== undefined || view.tree.has(path);
  for (const known of paths) if (known.startsWith(`${path}/`)) return true;
  return false;
}

function fileFacts({ text, files }: Statement, view: View, ever: Ever): Fact[] {
  const listed = projectPaths(files);
  const isFact = (file: string): boolean => {
    if (view.tree.has(file)) return isSource(view, file);
    // Most words with a dot are no files, and each would cost a walk through the history.
    return (listed.includes(file) || file.includes("/")) && ever({ kind: "file", file }, (state) => state.has(file));
  };
  const named = projectPaths([...listed, ...pathsIn(text)]).slice(0, 2 * MAX_FILES);
  return named
    .filter(isFact)
    .slice(0, MAX_FILES)
    .map((file) => ({ kind: "file", file }));
}

/** A name rests on the file that declares it. Only an external name rests on the files that use it. */
function nameFacts(text: string, files: string[], view: View, ever: Ever): Fact[] {
  return namesIn(text).flatMap(({ name, needsDefinition }) => {
    const facts = files.map((file): Fact => ({ kind: "name", file, name }));
    const isDeclared = (fact: Fact, state: Files): boolean =>
      defines(fact.file, state.read(fact.file) ?? "", name) && holdsIn(state, fact);
    const present = facts.filter((fact) => isDeclared(fact, view.tree));
    const declared = present.length > 0 ? present : facts.filter((fact) => ever(fact, (at) => isDeclared(fact, at)));
    if (declared.length > 0 || needsDefinition) return declared;
    return facts.filter((fact) => ever(fact, (state) => holdsIn(state, fact)));
  });
}

function dependencyFacts(text: string, files: string[], view: View, ever: Ever): Fact[] {
  if (!/\d/.test(text)) return [];
  const all = manifestsAmong(view.tree.paths());
  const isAbove = (manifest: string): boolean =>
    !manifest.includes("/") || files.some((file) => isInside(posix.dirname(manifest), file));
  const letters = (words: string): string => words.toLowerCase().replace(/[-_ ]/g, "");
  const said = letters(text);
  const facts = new Map<string, Fact & { kind: "dependency" }>();
  for (const file of new Set([...all.filter(isAbove), ...all.slice(0, MAX_MANIFESTS)])) {
    const names = new Set<string>();
    ever({ kind: "file", file }, (state) => {
      for (const name of declaredIn(state, file)?.keys() ?? []) names.add(name);
      return false;
    });
    for (const name of names) {
      const spellings = spellingsOf(name).filter((spelling) => said.includes(letters(spelling)));
      for (const version of spellings.length > 0 ? versionsIn(text, spellings) : []) {
        const fact = { kind: "dependency", file, name, major: majorText(majorOf(file, version)) } as const;
        if (ever(fact, (state) => holdsIn(state, fact))) facts.set(formatFact(fact), fact);
      }
    }
  }
  // In a repository of many packages, a note is about the one that its files are in.
  const nearness = ({ file }: Fact): number => (files.length > 0 && isAbove(file) ? file.split("/").length : 0);
  const found = [...facts.values()];
  return found.filter((fact) => !found.some((other) => other.name === fact.name && nearness(other) > nearness(fact)));
}

function gather(statement: Statement, view: View, ever: Ever): Fact[] {
  const text = statement.text.slice(0, MAX_TEXT_CHARS);
  const present = fileFacts({ ...statement, text }, view, ever);
  const files = present.map(({ file }) => file);
  return [...present, ...nameFacts(text, files, view, ever), ...dependencyFacts(text, files, view, ever)];
}

/** A note that is written at this moment rests on these facts. */
export const factsNow = (statement: Statement, view: View): Fact[] =>
  gather(statement, view, (_, test) => test(view.tree));

/** A session's work is committed after its words, so what it took away was still there at the note's date. */
function isEndedByItsSession(fact: Fact, text: string, view: View, time: number): boolean {
  const word = fact.kind === "file" ? posix.basename(fact.file) : wordOf(fact.name);
  if (holdsIn(view.tree, fact) || !mentionsRemoval(text, word)) return false;
  if (time === 0) return true;
  const end = endOf(view, fact)?.commit?.time ?? Date.now();
  return end < time + DAY_MS || ![...changesTo(view, fact, time)].some(({ commit }) => commit && commit.time < end);
}

/** A note written at `time` (0 if undated) rested on these facts, as far as the history since then shows. */
export function factsSince(statement: Statement, view: View, time: number): Fact[] {
  const ever: Ever = (subject, test) => {
    if (test(view.tree)) return true;
    for (const { before } of changesTo(view, subject, time)) if (test(before)) return true;
    return false;
  };
  return gather(statement, view, ever).filter((fact) => !isEndedByItsSession(fact, statement.text, view, time));
}
