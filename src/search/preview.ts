import { cut, oneLine } from "../core/text.js";
import { fromBodyText } from "../vault/plain-text.js";

const PREVIEW_CHARS = 240;
const OPENING_CHARS = 4000;

/** The pattern matches HTML and Obsidian comments. One that is never closed hides the rest, as it does on screen. */
export const COMMENTS = /<!--[\s\S]*?(?:-->|(?![\s\S]))|^%%[\s\S]*?(?:%%|(?![\s\S]))|%%[^%\n]{1,500}%%/gm;

export const withoutComments = (text: string): string => text.replace(COMMENTS, "");

function withoutMarkup(text: string): string {
  return text
    .replace(/^ {0,3}(?:#{1,6} .*|\[[^\]\n]+\]: .*|[-*_=]{3,}\s*)$/gm, "")
    .replace(/^[ \t]*(?:>[ \t]*)*(?:[-*+] (?:\[.\] )?|\[![\w-]+\][-+]?)?/gm, "")
    .replace(/!\[\[[^\]\n]{0,300}\]\]|!\[[^\]\n]{0,300}\]\([^)\n]{0,500}\)/g, "")
    .replace(/\[\[(?:[^\]|\n]{0,300}\|)?([^\]\n]{0,300})\]\]/g, "$1")
    .replace(/\[([^\]]{0,300})\]\([^)\n]{0,500}\)/g, "$1")
    .replace(/\*\*([^*\n]{1,300})\*\*/g, "$1");
}

/** The preview is the opening of a note's prose as one plain line. A note without prose shows its code instead. */
export function previewOf(body: string): string {
  const opening = withoutComments(body)
    .slice(0, OPENING_CHARS)
    .replace(/\n## (?:Evidence|Related)\s*\n[\s\S]*/, "");
  const prose = oneLine(withoutMarkup(opening.replace(/^ {0,3}(```|~~~)[\s\S]*?(?:\n {0,3}\1|(?![\s\S]))/gm, "")));
  const code = (): string => oneLine(withoutMarkup(opening.replace(/^ {0,3}(?:```|~~~).*/gm, "")));
  return cut(prose ? fromBodyText(prose) : code(), PREVIEW_CHARS);
}
