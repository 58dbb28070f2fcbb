/* Globs are matched without backtracking, so that no pattern in a note can stall a hook. */

const MOST_ALTERNATIVES = 32;
const WILDCARD = /[*?]|\[[^\]]+\]/;

/** `*.{js,ts}` stands for two globs. Alternatives past the limit are dropped. */
export function alternativesOf(glob: string): string[] {
  let globs = [glob.normalize("NFC")];
  for (;;) {
    const next = globs.flatMap((each) => {
      const braces = /\{([^{}]*)\}/.exec(each);
      if (!braces?.[1]?.includes(",")) return each;
      const [before, after] = [each.slice(0, braces.index), each.slice(braces.index + braces[0].length)];
      return braces[1].split(",").map((choice) => before + choice + after);
    });
    if (next.length === globs.length) return globs;
    globs = next.slice(0, MOST_ALTERNATIVES);
  }
}

/** These are the stretches of a glob that a matching path holds as they are. */
export const literalsOf = (glob: string): string[] => glob.split(WILDCARD);

/** Each item is read once, while all the places in the pattern that it could have reached are kept. */
function matchesAll(pattern: string[], items: string[], star: string, fits: (part: string, item: string) => boolean) {
  let reached = [true];
  const passStars = (): void => {
    for (const [place, part] of pattern.entries()) if (reached[place] && part === star) reached[place + 1] = true;
  };
  passStars();
  for (const item of items) {
    const before = reached;
    reached = [];
    for (const [place, part] of pattern.entries()) {
      if (before[place] && part === star) reached[place] = true;
      else if (before[place] && fits(part, item)) reached[place + 1] = true;
    }
    if (reached.length === 0) return false;
    passStars();
  }
  return reached[pattern.length] === true;
}

function fitsCharacter(part: string, character: string): boolean {
  const [, negation, members] = /^\[([!^]?)(.+)\]$/.exec(part) ?? [];
  if (!members) return part === "?" || part === character;
  const ranges = [...members.matchAll(/(.)(?:-(.))?/gu)];
  return ranges.some(([, from = "", to = from]) => from <= character && character <= to) === (negation === "");
}

/** A name such as `[id]` also matches itself, since web frameworks name their files so. */
const fitsName = (part: string, name: string): boolean =>
  part === name ||
  (WILDCARD.test(part) && matchesAll(part.match(/\[[^\]]+\]|./gu) ?? [], [...name], "*", fitsCharacter));

/** A glob is wide when it cannot name just one file. */
export const isWide = (glob: string): boolean => /[*?]|\/$/.test(glob);

/**
 * The result says whether `glob` names the very file at `path`, or takes it in with others. A bare name matches in any
 * folder, and a folder takes in all that is below it.
 */
export function matchGlob(glob: string, path: string): "file" | "wide" | undefined {
  const names = path.normalize("NFC").split("/");
  let found: "wide" | undefined;
  for (const each of alternativesOf(glob)) {
    const parts = each.split("/").filter((part) => part !== "" && part !== ".");
    if (parts.length === 0) continue;
    if (!each.slice(0, -1).includes("/")) parts.unshift("**");
    const isWhole = !each.endsWith("/") && matchesAll(parts, names, "**", fitsName);
    if (isWhole && !isWide(each)) return "file";
    const takesInFolders = each.endsWith("/") || !isWide(each);
    if (isWhole || (takesInFolders && matchesAll([...parts, "*", "**"], names, "**", fitsName))) found = "wide";
  }
  return found;
}
