import { slugify } from "./file-name.js";
import { linkTarget } from "./links.js";
import { listNotePaths, nameKey, stemOf } from "./paths.js";

const UNLINKABLE = /[[\]|#^]/;

/** The vault's files are keyed by the name that a link would use. */
export type Names = Map<string, string>;

/** `reference` may be a note's name, path or title. */
export function findByName(names: Names, reference: string): string | undefined {
  const target = linkTarget(reference);
  const path = names.get(nameKey(stemOf(target))) ?? names.get(slugify(reference, "/"));
  return path && !UNLINKABLE.test(stemOf(path)) ? path : undefined;
}

export const namesOf = (vault: string): Names =>
  new Map(listNotePaths(vault).map((path) => [nameKey(stemOf(path)), path]));

/** The resolver gives `asBodyText` the name to link by, if the vault has such a note. */
export function linkResolver(vault: string): (target: string) => string | undefined {
  const names = namesOf(vault);
  return (target) => {
    const path = findByName(names, target);
    return path && stemOf(path);
  };
}
