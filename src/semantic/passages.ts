import { redact } from "../core/redact/redact.js";
import { cut, oneLine } from "../core/text.js";
import type { Note } from "../vault/note.js";
import { withoutNoise } from "./query-text.js";

/** A passage is about a paragraph. One vector for more than that blurs what each part says. */
const PASSAGE_CHARS = 420;
const TITLE_CHARS = 160;
const MOST_PASSAGES = 200;
const BORDERS = [/\n\s*\n/, /\n/, /(?<=[.!?])\s|(?<=[。！？])/];

/** The pieces are paragraphs where those fit a passage, else their lines, else sentences, else runs of characters. */
function piecesOf(text: string, [border, ...finer] = BORDERS): string[] {
  if (text.length <= PASSAGE_CHARS) return [oneLine(text)];
  if (border) return text.split(border).flatMap((piece) => piecesOf(piece, finer));
  return oneLine(text).match(new RegExp(`.{1,${PASSAGE_CHARS}}(?: |$)|.{1,${PASSAGE_CHARS}}`, "gu")) ?? [];
}

function packed(pieces: string[]): string[] {
  const passages: string[] = [];
  for (const piece of pieces.filter(Boolean)) {
    const last = passages.at(-1);
    if (last !== undefined && last.length + piece.length < PASSAGE_CHARS) passages[passages.length - 1] += ` ${piece}`;
    else passages.push(piece);
  }
  return passages;
}

/** These redacted texts stand for a note: first its title, then each passage under that title. */
export function passagesOf({ title, body }: Pick<Note, "title" | "body">): string[] {
  const heading = cut(oneLine(redact(title)), TITLE_CHARS);
  const text = withoutNoise(
    redact(body)
      .slice(0, 2 * MOST_PASSAGES * PASSAGE_CHARS)
      .replace(/^\s*# .*/, ""),
  );
  const passages = packed(piecesOf(text)).slice(0, MOST_PASSAGES);
  return [heading, ...passages.map((passage) => `${heading}. ${passage}`)];
}
