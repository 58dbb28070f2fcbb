import { locksOf, manifestKindOf } from "./manifests.js";
import { memoized } from "./memoize.js";
import type { Files } from "./tree.js";

/** A requirement admits this range of major versions. Where 0.4 is a major version, it counts as 0.004. */
export interface Majors {
  lowest: number;
  highest: number;
}

const MINOR = 1000;
const ANY: Majors = { lowest: 0, highest: Infinity };
const listings = new WeakMap<Files, Map<string, Map<string, string> | undefined>>();
const manifestLists = new WeakMap<Set<string>, string[]>();

export function majorOf(manifest: string, version: string): number {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major === 0 && manifestKindOf(manifest)?.zeroMinorIsMajor ? minor / MINOR : major;
}

export const majorText = (major: number): string =>
  major > 0 && major < 1 ? `0.${Math.round(major * MINOR)}` : String(major);

export const admits = ({ lowest, highest }: Majors, major: number): boolean => major >= lowest && major <= highest;

function majorsOf(manifest: string, requirement: string): Majors {
  const written = requirement.replace(/^npm:.+@/, "");
  // A path, an address or a variable says nothing of the version.
  if (/[:/$]/.test(written)) return ANY;
  const bounds = [...written.matchAll(/(?<![\w.+-])([<>!]?=?)[ ~^]*v?(\d+(?:\.\d+)*)/g)]
    .filter(({ 1: operator }) => operator !== "!=")
    .map(({ 1: operator = "", 2: version = "", index }) => ({
      operator: written[index - 1] === "~" ? "" : operator,
      version,
      major: majorOf(manifest, version),
    }));
  const floors = bounds.filter(({ operator }) => !operator.startsWith("<")).map(({ major }) => major);
  const ceilings = bounds.flatMap(({ operator, version, major }) => {
    if (operator.startsWith(">")) return [];
    const isExcluded = operator === "<" && Number(version.replace(/(?:\.0)+$/, "")) === Number(majorText(major));
    return isExcluded ? major - 0.5 / MINOR : major;
  });
  return {
    lowest: floors.length > 0 ? Math.min(...floors) : 0,
    highest: ceilings.length > 0 ? Math.max(...ceilings) : Infinity,
  };
}

/** Package indexes ignore case, and Python's also the difference between `-` and `_`. */
const keyOf = (name: string): string => name.toLowerCase().replaceAll("_", "-");

function listing(files: Files, path: string, read: (text: string) => [string, string][] | undefined) {
  if (!listings.has(files)) listings.set(files, new Map());
  return memoized(listings.get(files) ?? new Map<string, undefined>(), path, () => {
    const text = files.read(path);
    const entries = text === undefined || /^<{7} /m.test(text) ? undefined : read(text);
    // The first entry that gives a version wins.
    const ordered = entries?.toReversed().sort(([, one], [, other]) => Number(one !== "") - Number(other !== ""));
    return ordered && new Map(ordered.map(([name, requirement]) => [keyOf(name), requirement]));
  });
}

/**
 * The map holds requirements by name. It is undefined when the manifest is missing, broken or in the middle of a merge.
 */
export const declaredIn = (files: Files, manifest: string): Map<string, string> | undefined =>
  listing(files, manifest, (text) => manifestKindOf(manifest)?.read(text));

/** The result is undefined when the manifest does not have that dependency. */
export function majorsIn(files: Files, manifest: string, name: string): Majors | undefined {
  const requirement = declaredIn(files, manifest)?.get(keyOf(name));
  if (requirement === undefined) return undefined;
  const majors = majorsOf(manifest, requirement);
  if (majors.lowest === majors.highest) return majors;
  for (const [lock, read] of locksOf(manifest)) {
    const locked = listing(files, lock, read)?.get(keyOf(name));
    const exact = locked === undefined ? undefined : majorsOf(manifest, locked);
    if (exact && exact.lowest === exact.highest && admits(majors, exact.lowest)) return exact;
  }
  return majors;
}

/** The manifests nearest the top folder come first. */
export function manifestsAmong(paths: Set<string>): string[] {
  const found =
    manifestLists.get(paths) ??
    [...paths].filter(manifestKindOf).sort((a, b) => a.split("/").length - b.split("/").length);
  manifestLists.set(paths, found);
  return found;
}

/** People shorten the names of packages: `@angular/core` is Angular, and `github.com/go-chi/chi` is chi. */
export function spellingsOf(name: string): string[] {
  if (name.startsWith("@types/")) return [name];
  const parts = name.replace(/^@/, "").split("/");
  const last = parts.at(-1) ?? name;
  const short = /^(?:core|framework|client|server|sdk|cli|common|framework-bundle)$/.test(last) ? parts.at(-2) : last;
  const bare = short?.replace(/^go-|[-.](?:go|js|rs|py|core|binary|starter(?:-\w+)?)$/g, "");
  const isScoped = name.startsWith("@") && short === last;
  return [...new Set(isScoped ? [name] : [name, short ?? name, bare ?? name])];
}
