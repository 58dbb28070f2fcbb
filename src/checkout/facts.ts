import type { Commit } from "./commits.js";
import { admits, majorOf, majorsIn } from "./dependencies.js";
import { hasName } from "./identifiers.js";
import { locksOf } from "./manifests.js";
import type { Files } from "./tree.js";

/** A fact is one thing in the code that a note rests on. */
export type Fact =
  | { kind: "file"; file: string }
  | { kind: "name"; file: string; name: string }
  | { kind: "dependency"; file: string; name: string; major: string };

/** A basis is the content of `rests-on`. */
export interface Basis {
  facts: Fact[];
  /** The note's author gave these facts, and its text does not name them. */
  unnamed?: Fact[];
  /** The author said what the claim depends on, so no other name in its text counts. */
  isStated?: boolean;
  /** This commit was checked out when the facts were seen. */
  commit?: Commit;
}

export const SHORT_COMMIT = 12;
const UNNAMED = "also ";
const STATED = /^nothing(?: else)?$/;

export function formatFact(fact: Fact): string {
  if (fact.kind === "file") return `file ${fact.file}`;
  return `${fact.kind} ${fact.name}${fact.kind === "dependency" ? ` ${fact.major}` : ""} in ${fact.file}`;
}

export function formatBasis({ facts, unnamed = [], isStated, commit }: Basis): string[] {
  const time = commit && new Date(commit.time).toISOString().replace(".000", "");
  const entries = [...facts.map(formatFact), ...unnamed.map((fact) => UNNAMED + formatFact(fact))];
  if (entries.length === 0) return isStated ? ["nothing"] : [];
  if (isStated) entries.push("nothing else");
  return commit ? [...entries, `commit ${commit.id.slice(0, SHORT_COMMIT)} of ${time}`] : entries;
}

/** A path passes if it stays inside the project and out of git's own files. */
export const isProjectPath = (path: string): boolean =>
  path !== "" && !/^[/~]|(?:^|\/)(?:\.{1,2}|\.git)(?:\/|$)|[\0\n]/.test(path);

function parseFact(entry: string): Fact | undefined {
  const [, path] = /^file (.+)/.exec(entry) ?? [];
  if (path) return { kind: "file", file: path };
  const [, kind, name, major, file] = /^(name|dependency) (\S+)(?: (\d+(?:\.\d+)?))? in (.+)/.exec(entry) ?? [];
  if (!name || !file) return undefined;
  if (kind === "name") return { kind, file, name };
  return major ? { kind: "dependency", file, name, major } : undefined;
}

/** Entries of any other form come from a person or a later release, and are skipped. */
export function parseBasis(entries: string[]): Basis {
  const [, id, time = ""] = entries.map((entry) => /^commit ([\da-f]{7,64}) of (\S+)$/.exec(entry)).find(Boolean) ?? [];
  const factsIn = (texts: string[]): Fact[] =>
    texts.flatMap((entry) => parseFact(entry) ?? []).filter(({ file }) => isProjectPath(file));
  return {
    facts: factsIn(entries),
    unnamed: factsIn(entries.flatMap((entry) => (entry.startsWith(UNNAMED) ? entry.slice(UNNAMED.length) : []))),
    isStated: entries.some((entry) => STATED.test(entry)),
    commit: id && Date.parse(time) ? { id, time: Date.parse(time) } : undefined,
  };
}

export function holdsIn(files: Files, fact: Fact): boolean {
  if (fact.kind === "file") return files.has(fact.file);
  if (fact.kind === "name") return hasName(fact.file, files.read(fact.file) ?? "", fact.name);
  const majors = majorsIn(files, fact.file, fact.name);
  return majors !== undefined && admits(majors, majorOf(fact.file, fact.major));
}

/** A change to one of these files can end the fact. */
export const pathsOf = ({ kind, file }: Pick<Fact, "kind" | "file">): string[] =>
  kind === "dependency" ? [file, ...locksOf(file).map(([path]) => path)] : [file];
