import { splitCode } from "../vault/markdown-code.js";
import { escapeRegExp, isDistinctive, wordOf } from "./identifiers.js";

const MAX_NAMES = 40;
const PATH = /(?<![\p{L}\p{N}_@./:~[\]-])(?:[\p{L}\p{N}_@.[\]-]+\/)*[\p{L}\p{N}_.[\]-]+\.[A-Za-z]\w{0,9}(?![\w/(])/gu;
const NAME = /(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{N}_]{1,79}(?![\p{L}\p{N}_])[?!]?\(?/gu;
/** This matches `total`, `Cart.total(items)`, `Cart::total` and `$total`. */
const REFERENCE = /^[$@:.#]?(?:[\p{L}\p{N}_]+(?:\.|::|#|->))*[\p{L}_][\p{L}\p{N}_]*[?!]?(?:\(.*\))?$/u;
const DASHED = /^(?:--|[.#])?([a-z][a-z\d]*(?:-[a-z\d]+)+)$/i;
/** This matches a target or a script of the project's own in a command line. */
const TASK =
  /(?:^|[;&] *)(?:make|just|(?:npm|pnpm|yarn|bun|composer) run|(?:pnpm|yarn)(?= \w+:)) +([a-z][\w:-]*\w)(?![\w=./])/gi;
const FILE_NAME = /\/|\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|php|cs|cpp|json|ya?ml|toml|md|txt|sh|sql|css|html|lock)$/;
const RESERVED = new Set(
  `if for while switch catch function return async await import export from class const let var def fn func new this self
  true false null nil none undefined void any string str int float bool boolean number object type default main`.split(
    /\s+/,
  ),
);
const REMOVAL =
  /(?<![\w-])(?:remov(?:ed|ing|al)|delet(?:ed|ing)|renam(?:ed?|ing)|replac(?:e[sd]?|ing)|dropped|no longer|formerly|used to|instead of|gone|old|retired|became|switched|migrated|upgraded)\b/i;

export interface Mention {
  /** The name ends in `()` where the note writes it as a call. */
  name: string;
  /** The name may be an ordinary word or a brand, so it counts only where a file declares it. */
  needsDefinition: boolean;
}

function mentionsIn(text: string, isSpan: boolean): Mention[] {
  const dashed = isSpan && DASHED.exec(text)?.[1];
  if (dashed) return [{ name: dashed, needsDefinition: false }];
  const tasks = isSpan ? [...text.matchAll(TASK)] : [];
  if (tasks.length > 0) return tasks.map(([, name = ""]) => ({ name, needsDefinition: true }));
  const code = text.replace(/https?:\S+/g, " ").replace(PATH, (path) => (FILE_NAME.test(path) ? " " : path));
  const reference = isSpan && REFERENCE.test(code) ? code.replace(/\(.*/, "(") : "";
  return [...code.matchAll(NAME)].flatMap(({ 0: written, index }) => {
    const word = written.replace(/[?!]?\(?$/, "");
    const isCall = written.endsWith("(") && (isSpan || !/^e?s\)/.test(code.slice(index + written.length)));
    const isLast = index + written.length === reference.length;
    const isCode = isCall || isDistinctive(word) || isLast || (index < reference.length && /^\p{Lu}/u.test(word));
    if (!isCode || (RESERVED.has(word.toLowerCase()) && !(isCall && word === "main"))) return [];
    const mayBeBrand = !isSpan && /^\p{Ll}?\p{Lu}[^_]*$/u.test(word);
    return { name: isCall ? `${word}()` : word, needsDefinition: !isCall && (mayBeBrand || !isDistinctive(word)) };
  });
}

/** Code blocks are left out: they are examples, full of names that the note does not depend on. */
const piecesOf = (text: string): { text: string; isSpan: boolean }[] =>
  splitCode(text)
    .filter(({ kind }) => kind !== "fence")
    .map(({ kind, text }) =>
      kind === "span"
        ? { text: text.replace(/^`+ ?| ?`+$/g, ""), isSpan: true }
        : { text: text.replace(/\\(?=\W|_)/g, ""), isSpan: false },
    );

/** These names in a note's text may refer to code. */
export function namesIn(text: string): Mention[] {
  const found = new Map<string, Mention>();
  for (const mention of piecesOf(text).flatMap((piece) => mentionsIn(piece.text, piece.isSpan))) {
    const known = found.get(wordOf(mention.name));
    if (!known || mention.name.endsWith("()") || (known.needsDefinition && !mention.needsDefinition))
      found.set(wordOf(mention.name), mention);
  }
  return [...found.values()].slice(0, MAX_NAMES);
}

export const pathsIn = (text: string): string[] => piecesOf(text).flatMap((piece) => piece.text.match(PATH) ?? []);

const VERSION = String.raw`(\d{1,4}(?:\.\d+){0,2})(?!\w|\.\d|%|,\d| (?:times|ms|seconds?|minutes?|hours?|days?|[kmg]b)\b)`;
const JOINERS =
  "is|was|stays|pinned|locked|held|kept|upgraded|bumped|gem|crate|package|library|sdk|major|version|at|to|on";

/** A text may give a dependency's version as `React 18`, `zod@^3.2`, `from 4 to 5` or `version 2 of pydantic`. */
export function versionsIn(text: string, spellings: string[]): string[] {
  const names = spellings.map((spelling) => escapeRegExp(spelling).replace(/[-_]/g, "[-_ ]")).join("|");
  const name = String.raw`(?<![\w-])(?:${names})(?:\.?js)?`;
  const after = String.raw`${name}(?:[ @=<>~^(:"'/]+|(?=\d+\.))(?:(?:${JOINERS}) ){0,4}(?:from v?[\d.x]+ to )?[=<>~^v ]{0,4}${VERSION}`;
  const before = String.raw`\b(?:v|version )${VERSION} of (?:the )?${name}(?![\w-])`;
  const plain = text.replace(/[`*\\]/g, "").replace(/&lt;/g, "<");
  return [...plain.matchAll(new RegExp(`${after}|${before}`, "gi"))].map(([, one, other]) => one ?? other ?? "");
}

/** Only the sentences that contain `word` are tested. If none does, the whole text is. */
export function mentionsRemoval(text: string, word: string): boolean {
  const sentences = text.split(/(?<=[.!?])\s+|\n+/).filter((part) => part.toLowerCase().includes(word.toLowerCase()));
  return REMOVAL.test(sentences.join(" ") || text);
}
