import { splitCode } from "../vault/markdown-code.js";

/* Literals are the parts of a note that an agent would run, open or check out just as they stand. */

export type Literal =
  | { kind: "url" | "path" | "hash"; text: string }
  /** This is one command of a pipeline or a list. `isPlain` says that nothing but its shape suggests a command. */
  | { kind: "command"; text: string; words: string[]; isPlain: boolean };

/** A gap stands for whatever a note leaves out or leaves to the reader. */
export const GAP = "\u0001";

const PLACEHOLDER =
  /<[^<>\s][^<>\n]{0,40}>|\$?\{[^{}\n]{0,60}\}|\$[A-Za-z_]\w*|\[[^[\]\n]{1,40}\](?!\()|…|\.{3}|\*+|(?<=\/):[a-z]\w*|\b(?:path\/to\/[\w.-]+|[Xx]{3,}|N{1,4}|Y{4}\S?MM\S?DD)\b/g;
/** These words only show where the reader's own value goes. */
const STAND_IN = /^(?:(?:your|my|some)[-_].+|.+[-_]name|foo|bar|v?X\.Y.*|(?:branch|file|name|path|dir)\d?)$/;
/** A quoted phrase is a message that the reader words anew, unless a shell is told to run it. */
const PHRASE = /(?<!-c |eval )(["'])(?=\S)[^"']* [^"']*(?<=\S)\1/g;
const URL = /\b[a-z][a-z\d+]{1,12}:\/\/[^\s`"'<>()|]+|\bgit@[\w.-]+:[^\s`"'()]+|\bwww\.[^\s`"'<>()|]+/gi;
const HASH = /(?<![\w#-])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,64}(?![\w-])/g;
const EXTENSION =
  /[^./]\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|php|cs|cpp|jsonl?|ya?ml|toml|ini|conf|cfg|env|md|txt|sh|ps1|sql|css|html|lock|pem|exe)$/;
const PATH_WORD = new RegExp(`[\\p{L}\\p{N}_@.~/${GAP}+-]+`, "gu");
const PROGRAM = /^(?:[a-z][\w.+-]*|[.~]{0,2}\/\S+|[\w.-]+\/\S+)$/;
/** This matches source code and prose, which a shell command does not look like. */
const NOT_SHELL = /^\S+ (?:[:=!<>]?=|=>|[-+*/<] )|\w\(|^[^"']*(?:[,:] |[{}])/;
/** More words than this with no flag among them are a message. */
const MOST_PLAIN_WORDS = 4;
const RUN_CUE =
  /\b(?:run|runs|running|ran|execute|invoke|via|(?<!\b(?:fail|exit|error)\w* )with|using|use|call)(?: the)?:? $/i;
/** Outside code, a command shows itself by the word before it and by a flag. */
const BARE_COMMAND = /(?<=\b(?:[Rr]un|[Rr]unning|[Ee]xecute) )[a-z][\w.-]*(?: [\w./:=@-]+){0,3}?(?: --?[a-z][\w=-]*)+/g;

function commandsIn(line: string, isIntroduced: boolean): Literal[] {
  const text = line.replace(/^\s*\$ |(?:^|\s)#.*/g, "").trim();
  if (!text.includes(" ") || NOT_SHELL.test(text)) return [];
  const isPlain = !isIntroduced && !/ --?\w| \| |&&/.test(text);
  if (isPlain && text.split(" ").length > MOST_PLAIN_WORDS) return [];
  return text
    .replace(PHRASE, GAP)
    .split(/ (?:\|\|?|&&) |; /)
    .flatMap((written): Literal[] => {
      const command = written.replace(/^(?:\w+=\S* |sudo )+/, "");
      const all = command.split(/[\s"'=]+/).filter(Boolean);
      // A word in capitals is a placeholder or a variable.
      const words = all
        .filter((word) => /[a-z]/.test(word) && !word.includes(GAP))
        .filter((word, at) => at < 2 || !STAND_IN.test(word));
      return PROGRAM.test(all[0] ?? "") && all[0] === words[0]
        ? [{ kind: "command", text: command, words, isPlain }]
        : [];
    });
}

function isPath(word: string, isCode: boolean): boolean {
  if (/^(?:~|\.\.?)\/.|^\/[^/]+\/./.test(word)) return true;
  // In a sentence, "Node.js" is a product and "client/server" is two words.
  if (!isCode && /^(?:(?:[A-Z]\w*|node|next|vue)\.js\/?)+$/.test(word)) return false;
  const isAddress = /^(?:[a-z\d-]+\.)+[a-z]{3,}\/./.test(word) && !EXTENSION.test(word.split("/", 1)[0] ?? "");
  return isAddress || EXTENSION.test(word) || (isCode && /^[^/]+\/(?:[^/]+\/|$)/.test(word));
}

function namesIn(text: string, isCode: boolean): Literal[] {
  const bare = (word: string): string => word.replace(/[.,;:!?]+$/, "");
  const rest = text.replace(URL, " ");
  return [
    ...(text.match(URL) ?? []).map((url) => ({ kind: "url" as const, text: bare(url) })),
    ...(rest.match(HASH) ?? []).map((hash) => ({ kind: "hash" as const, text: hash })),
    ...(rest.match(PATH_WORD) ?? [])
      .map(bare)
      .filter((word) => isPath(word, isCode))
      .map((path) => ({ kind: "path" as const, text: path })),
  ];
}

export function literalsIn(markdown: string): Literal[] {
  const pieces = splitCode(markdown);
  return pieces.flatMap(({ kind, text: written }, at) => {
    if (kind === "prose") {
      const text = written.replace(/\*\*|\[\[[^\]\n]*\]\]/g, " ").replace(PLACEHOLDER, GAP);
      return [...namesIn(text, false), ...(text.match(BARE_COMMAND) ?? []).flatMap((line) => commandsIn(line, true))];
    }
    const code =
      kind === "span" ? written.replace(/^`+ ?| ?`+$/g, "") : written.replace(/^ {0,3}(?:`{3,}|~{3,}).*/gm, "");
    const text = code.replace(/\\\n/g, " ").replace(PLACEHOLDER, GAP);
    const isIntroduced =
      kind === "span"
        ? RUN_CUE.test(pieces[at - 1]?.text.slice(-20) ?? "")
        : /^\s*\S{3,}?(?:sh|shell|console)\s/.test(written);
    return [...namesIn(text, true), ...text.split("\n").flatMap((line) => commandsIn(line, isIntroduced))];
  });
}
