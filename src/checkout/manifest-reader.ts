import { isObject } from "../core/files.js";

/** A dependency has a name, and a requirement as it was written. */
export type Requirement = [name: string, requirement: string];

/** A reader gives undefined when the file cannot be read as its format. */
export type Reader = (text: string) => Requirement[] | undefined;

export const matching =
  (pattern: RegExp) =>
  (text: string): Requirement[] =>
    [...text.matchAll(pattern)].map(([, name = "", ...rest]) => [name, rest.find(Boolean) ?? ""]);

export const entriesOf = (value: unknown): [string, unknown][] => (isObject(value) ? Object.entries(value) : []);

/** Reads Python's requirements, one to a line. */
export const requirementLines = matching(
  /^[ \t]*([A-Za-z][\w.-]*)(?:\[.*?\])?[ \t]*(?:\(?([=<>~!][^;#\\\n]*)|[;#@]|\r?$)/gm,
);
