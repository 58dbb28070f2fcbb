import { oneLine, printable } from "../core/text.js";
import { linkTarget, WIKILINK } from "./links.js";
import { splitCode } from "./markdown-code.js";

/** Only what Obsidian would act on is escaped, since the files are read raw too. */
function disarm(prose: string): string {
  return prose
    .replace(/\\+(?=[[(!%#`]|$)/g, "$&$&")
    .replace(/<(?=[A-Za-z/!?%])/g, "&lt;")
    .replace(/\[(?=\[)|(?<=[[!])\[|(?<=%)%|(?<=^|\s)#(?=[^\s#\d])/g, "\\$&");
}

/** The words become part of one line, and cannot form a link, embed, tag, comment, code or HTML. */
export function asInlineText(text: string): string {
  return disarm(oneLine(text).replaceAll("`", "")).replace(/\]\(/g, "]\\(").replaceAll("$$", "$\\$");
}

function fromProse(text: string): string {
  return text
    .replace(/\\+(?=[[(!%#`])/g, (run) => run.slice(0, Math.floor(run.length / 2)))
    .replace(/\\+$/, (run) => run.slice(0, Math.ceil(run.length / 2)))
    .replace(/&lt;(?=[A-Za-z/!?%])/g, "<");
}

/** This undoes the escapes of `asInlineText`, for words that are shown outside Markdown. */
export const fromInlineText = (text: string): string => fromProse(text).replaceAll("$\\$", "$$$$");

/* Plugins such as Dataview and Templater run code that is marked for them. A word joiner breaks a mark unseen. */
const RUN_BY_PLUGINS = /^(?:dataview|datacore|base$|query|tasks|button|meta-bind|js-engine)/i;

const disarmTemplates = (code: string): string => code.replaceAll("<%", "<\u2060%");
const disarmSpan = (code: string): string => disarmTemplates(code.replace(/^(`+ ?)(\$?=)/, "$1\u2060$2"));

/** An indented fence may end with the list item around it; at the margin it ends only where we think it does. */
function disarmFence(code: string): string {
  const opening = (_line: string, marker: string, language: string): string =>
    marker + (RUN_BY_PLUGINS.test(language) ? "text" : language);
  return disarmTemplates(code.replace(/^ *(`{3,}|~{3,})[ \t]*([\w+#-]*).*/, opening));
}

function disarmBlocks(prose: string): string {
  return disarm(prose)
    .replace(/`|~(?=~~)/g, "\\$&")
    .replace(/\]\((?!https?:\/\/|[\w./#-]+\))/g, "]\\(");
}

/** A resolver finds a note's name for a link target. */
type Resolver = (target: string) => string | undefined;

function disarmAroundLinks(prose: string, resolve: Resolver): string {
  let result = "";
  let done = 0;
  for (const link of prose.matchAll(WIKILINK)) {
    const name = resolve(linkTarget(link[0]));
    if (!name) continue;
    result += `${disarmBlocks(prose.slice(done, link.index).replace(/[![]{1,8}$/, ""))}[[${name}]]`;
    done = link.index + link[0].length;
  }
  return result + disarmBlocks(prose.slice(done));
}

/** This matches the start of a line, inside any lists and quotations, where a heading or its underline follows. */
const BEFORE_HEADING = /\n(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]){0,80}(?=#{1,6}(?:\s|$)|[=-]+[ \t]*(?:\n|$))/g;
const TABLE_RULE = /-:? *\||\| *:?-/;

/**
 * In Markdown from a model or a transcript, lists, emphasis and code stay, while headings, embeds and HTML become text.
 * A wikilink stays only when `resolve` knows its note.
 */
export function asBodyText(markdown: string, resolve: Resolver = () => undefined): string {
  const text = printable(markdown).trim();
  const hasTable = TABLE_RULE.test(text);
  const pieces = splitCode(text).map((piece, index, all) => {
    if (piece.kind === "fence") return disarmFence(piece.text) + (piece.unclosed ? `\n${piece.unclosed}` : "");
    // A table's cells are split before its code is found.
    if (piece.kind === "span")
      return hasTable && piece.text.includes("|") ? disarmBlocks(piece.text) : disarmSpan(piece.text);
    const lineStart = all[index - 1]?.kind === "span" ? "" : "\n";
    // The mark keeps a list's dash before a code span from being taken for an underline.
    const lineGoesOn = all[index + 1]?.kind === "span" ? "`" : "";
    const escaped = (lineStart + disarmAroundLinks(piece.text, resolve) + lineGoesOn).replace(BEFORE_HEADING, "$&\\");
    return escaped.slice(lineStart.length, escaped.length - lineGoesOn.length);
  });
  return pieces.join("");
}

/** This matches the backslash that keeps a line of dashes from underlining a heading, or tildes from opening a fence. */
const ESCAPED_BLOCK = /\\(?=[=-]+[ \t]*$)(?<=^[ \t>*+\d.)-]{0,160}\\)|\\(?=~~~|~\\~)/gm;

/** This undoes the escapes of `asBodyText`. Code has none but the word joiner, so its backslashes stay. */
export function fromBodyText(markdown: string): string {
  return splitCode(markdown)
    .map(({ kind, text }) => (kind === "fence" || kind === "span" ? text : fromProse(text.replace(ESCAPED_BLOCK, ""))))
    .join("")
    .replaceAll("\u2060", "");
}
