import { basename } from "node:path";
import { escapeRegExp } from "../checkout/identifiers.js";
import type { Lookup } from "../checkout/lookup.js";
import { GAP, type Literal, literalsIn } from "./literals.js";

/* A note may leave out or blank any part of what it names, but may add nothing to it. */

/** These programs run a task that a file of the repository only names. */
const TASK_RUNNER = /^(?:npm|pnpm|yarn|bun|composer|make|just|mise|task)(?: run)? (\S+)$/;
const TASK_FILE = /(?:^|\/)(?:(?:package|composer)\.json|(?:make|just|task)file[\w.]*|\.?mise\.toml)$/i;

/** A note's words may come from these sources. */
export interface Sources {
  texts: string[];
  repository?: Lookup;
}

const piecesOf = (text: string): string[] => text.split(GAP).filter((piece) => /[\p{L}\p{N}]/u.test(piece));

/** One word of the text must have the pieces in order. A piece is whole, except where it meets a gap. */
function holds(text: string, wanted: string): boolean {
  const pieces = wanted.split(GAP).map((piece, at, all) => {
    // A gap may stand for no folder at all.
    const bare = at > 0 ? piece.replace(/^\//, "") : piece;
    const start = at === 0 && /^[\w-]/.test(piece) ? "(?<![\\w-])" : "";
    const end = at === all.length - 1 && /\w$/.test(piece) ? "(?![\\w-]|\\.\\w)" : "";
    return new RegExp(start + escapeRegExp(bare) + end, "gi");
  });
  const hasAll = (word: string): boolean => {
    let from = 0;
    return pieces.every((piece) => {
      piece.lastIndex = from;
      const isFound = piece.test(word);
      from = piece.lastIndex;
      return isFound;
    });
  };
  return hasAll(text) && (pieces.length === 1 || text.split(/\s+/).some(hasAll));
}

function isWritten(wanted: string, { texts, repository }: Sources): boolean {
  const [longest] = piecesOf(wanted).sort((a, b) => b.length - a.length);
  if (!longest || texts.some((text) => holds(text, wanted))) return true;
  return repository?.filesWith(longest).some(({ text }) => holds(text, wanted)) ?? false;
}

function isKnownPath(written: string, sources: Sources): boolean {
  const { repository } = sources;
  const path = (repository?.relative(written) ?? written)
    .replace(/^(?:(?:~|\.\.?)\/)+|\/$/g, "")
    .replace(/\b[A-Z]{2,}(?=\/)|(?<=\/)[A-Z]{2,}$/g, GAP);
  const isKnown = (part: string): boolean =>
    sources.texts.some((text) => holds(text, part)) ||
    (repository !== undefined && (repository.has(part) || holds(repository.paths().join("\n"), part))) ||
    isWritten(part, sources);
  // A session often names a folder in one place, and a file of that folder in another.
  const joints = [...path.matchAll(/(?<=.)\//g)].map(({ index }) => index);
  return isKnown(path) || joints.some((at) => isKnown(path.slice(0, at)) && isKnown(path.slice(at + 1)));
}

function isKnownHash(hash: string, { texts, repository }: Sources): boolean {
  return (
    isWritten(hash + GAP, { texts }) ||
    repository?.hasCommit(hash) === true ||
    isWritten(hash + GAP, { texts: [], repository })
  );
}

/** `-rf` is found in `-fr` and in `-rfv`. */
function hasWord(text: string, word: string): boolean {
  if (!/^-[a-z]{1,4}$/i.test(word)) return holds(text, word.replace(/^\.\/(?=.)/, ""));
  const letters = text.match(/(?<![\w-])-[a-z]{1,6}\b/gi)?.join("") ?? "";
  return [...word].every((letter) => letters.includes(letter));
}

function isKnownCommand({ words: all, isPlain }: Literal & { kind: "command" }, sources: Sources): boolean {
  const { texts, repository } = sources;
  // Paths, addresses and hashes are checked on their own.
  const words = all.filter((word, at) => at === 0 || literalsIn(`\`${word}\``).length === 0);
  const [first = "", ...rest] = words;
  const program = basename(first);
  const flags = rest.filter((word) => word.startsWith("-"));
  const operands = rest.filter((word) => !word.startsWith("-"));
  if (isPlain && words.every((word) => texts.some((text) => hasWord(text, word)))) return true;

  // The program and its operands must be on one line. A flag may have been named apart from them, as a sentence does.
  const isIn = (places: string[]): boolean => {
    const lines = places.flatMap((text) => text.replace(/\\\n/g, " ").split("\n"));
    const isOfAnother = (line: string): boolean => line.startsWith("$ ") && !hasWord(line, program);
    return (
      lines.some((line) => [program, ...operands].every((word) => hasWord(line, word))) &&
      flags.every((flag) => lines.some((line) => hasWord(line, flag) && !isOfAnother(line)))
    );
  };
  if (isIn(texts)) return true;
  if (!repository) return false;
  const task = TASK_RUNNER.exec([program, ...operands].join(" "))?.[1];
  const [rarest = program] = rest.toSorted((a, b) => b.length - a.length);
  // A script's own file says what it takes.
  const files = repository.filesWith(task ?? rarest);
  const isOwnFile = (path: string): boolean =>
    basename(path) === program || (task !== undefined && TASK_FILE.test(path));
  return files.some(({ path, text }) =>
    isIn([...texts, isOwnFile(path) ? `${program} run ${text.replaceAll("\n", " ")}` : text]),
  );
}

function isKnown(literal: Literal, sources: Sources): boolean {
  if (literal.kind === "command") return isKnownCommand(literal, sources);
  if (literal.kind === "path") return isKnownPath(literal.text, sources);
  if (literal.kind === "hash") return isKnownHash(literal.text, sources);
  return isWritten(literal.text.replace(/^\w+:\/\/|\/$/g, "").replace(/(?<=[/=:])[A-Z_]{2,}\b/g, GAP), sources);
}

/** The result is the first command, URL, path or hash in a note's text that comes from none of the sources. */
export function findInventedLiteral(markdown: string, sources: Sources): string | undefined {
  return literalsIn(markdown).find((literal) => !isKnown(literal, sources))?.text;
}
