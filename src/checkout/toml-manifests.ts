import { parse } from "smol-toml";
import { isObject } from "../core/files.js";
import { entriesOf, type Reader, type Requirement, requirementLines } from "./manifest-reader.js";

type Table = Record<string, unknown>;

const tableOf = (value: unknown): Table => (isObject(value) ? value : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const stringOf = (value: unknown): string => (typeof value === "string" ? value : "");

const fromToml =
  (read: (document: Table) => Requirement[]): Reader =>
  (text) => {
    try {
      return read(parse(text, { integersAsBigInt: "asNeeded" }));
    } catch {
      return undefined;
    }
  };

const requirementsIn = (list: unknown): Requirement[] => requirementLines(listOf(list).map(stringOf).join("\n"));

/** An entry is either one dependency, or a named group that lists Python's requirements. */
function readEntry([name, value]: [string, unknown]): Requirement[] {
  const isGroup = Array.isArray(value) && !value.some((item) => tableOf(item).version);
  return isGroup ? requirementsIn(value) : [[name, stringOf(isObject(value) ? value.version : value)]];
}

/** Tables of dependencies lie at any depth, as in `target.'cfg(unix)'.dependencies`. */
function dependenciesBelow(table: unknown, isTop = false): Requirement[] {
  return entriesOf(table).flatMap(([key, value]) =>
    key.endsWith("dependencies") || (isTop && /packages$|^dependency-groups$/.test(key))
      ? entriesOf(value).flatMap(readEntry)
      : dependenciesBelow(value),
  );
}

/** Reads the tables of Cargo, Poetry and Pipfile, and the lists of PEP 621 and 735. */
export const tomlDependencies = fromToml((document) => {
  const { "requires-python": python, dependencies } = tableOf(document.project);
  const interpreter: Requirement[] = typeof python === "string" ? [["python", python]] : [];
  return [...interpreter, ...requirementsIn(dependencies), ...dependenciesBelow(document, true)];
});

export const tomlLock = fromToml((document) =>
  listOf(document.package)
    .map(tableOf)
    .map(({ name, version }) => [stringOf(name), stringOf(version)]),
);

/** Reads Gradle's catalogue, where a library may point to its version by name. */
export const versionCatalogue = fromToml(({ versions, libraries }) =>
  entriesOf(libraries).map(([, library]) => {
    const { module = library, name, version } = tableOf(library);
    const [, artifact = stringOf(name), inline] = stringOf(module).split(":");
    const named = tableOf(versions)[stringOf(tableOf(version).ref)];
    return [artifact, inline ?? stringOf(named ?? version)];
  }),
);
