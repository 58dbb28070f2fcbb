import { fitsLabel, type Label, strengthOfPhrase } from "./labels.js";
import { isDescription } from "./prose.js";
import { matchesOf } from "./scan.js";
import { Shape, shapeOf } from "./shapes.js";
import type { Span } from "./span.js";

interface Cell {
  text: string;
  start: number;
}

/** These borders separate the cells in Markdown and a database's output, TSV, CSV, and aligned columns. */
const BORDERS = [/\|\|?|│/, /\t/, /,/, /;/, / {2,}/].map((border) => ({
  border,
  cell: new RegExp(`( {0,8}"[^"]{0,256}" {0,8}|.*?)(${border.source}|$)`, "gy"),
}));
const RULE = /^[\s|│+:=─┼├┤╪═-]*[-=─═][\s|│+:=─┼├┤╪═-]*$/;
const MAX_ROW = 2000;
const ACCOUNT = /user|login|e-?mail|account/i;
const WRAPPING = /^(?:[\s"'`]|\*\*|<\w+>)*|(?:[\s"'`]|\*\*|<\/\w+>){0,12}$/g;

/** A column that is headed by a label holds secrets, in text tables, HTML tables and SQL's `INSERT`. */
export function* findTableSecrets(text: string, labels: Label[]): Iterable<Span> {
  if (!/[\n\v(<]/.test(text) || (labels.length === 0 && !/pass/i.test(text))) return;
  for (const rows of [...textTables(text), ...htmlTables(text), ...inserts(text)]) {
    if (rows.length < 2) continue;
    const [headings = [], ...body] = rows;
    const header = headings.map(unwrapped);
    const hasAccounts = header.some((cell) => ACCOUNT.test(cell.text));
    for (const [column, heading] of header.entries()) {
      const strength =
        hasAccounts && /^(?:pass|pwd?)$/i.test(heading.text) ? "password" : strengthOfPhrase(heading.text);
      if (!strength || (/^pass$|hash|digest/i.test(heading.text) && strength !== "password")) continue;
      for (const { text: value, start } of body.flatMap((row) => row[column] ?? []).map(unwrapped)) {
        const isWord = hasAccounts && strength === "password" && /^[a-z]{6,}$/.test(value) && !isDescription(value);
        if (fitsLabel(strength, value, "direct") || (isWord && shapeOf(value) === Shape.word))
          yield [start, start + value.length];
      }
    }
  }
}

function unwrapped({ text, start }: Cell): Cell {
  const bare = text.replace(WRAPPING, "");
  return { text: bare, start: start + text.indexOf(bare) };
}

function cellsOf({ text, start }: Cell, pattern: RegExp): Cell[] {
  const cells: Cell[] = [];
  for (const { 1: content = "", 2: border, index } of matchesOf(text, pattern)) {
    cells.push({ text: content, start: start + index });
    if (!border) break;
  }
  return cells;
}

const isHeading = ({ text }: Cell): boolean => text.trim().length <= 40 && !/[=:{};]|\w\(/.test(text);

function* textTables(text: string): Iterable<Cell[][]> {
  const lines = linesOf(text);
  for (let number = 0; number < lines.length - 1; number++) {
    const line = lines[number];
    const { border, cell } =
      (line && line.text.length < MAX_ROW && BORDERS.find(({ border }) => border.test(line.text))) || {};
    if (!line || !border || !cell) continue;
    const header = cellsOf(line, cell);
    if (!header.every(isHeading)) continue;
    const rows = [header];
    for (const row of following(lines, number)) {
      if (!RULE.test(row.text)) {
        const cells = row.text.length < MAX_ROW ? cellsOf(row, cell) : [];
        if (cells.length !== header.length) break;
        rows.push(cells);
      }
      number++;
    }
    // A list in code ends its lines with a comma, and a CSV file does not.
    if (!/,\s*$/.test(line.text)) yield rows;
  }
}

function* following(lines: Cell[], number: number): Iterable<Cell> {
  for (let next = number + 1; next < lines.length; next++) yield lines[next] as Cell;
}

function linesOf(text: string): Cell[] {
  return matchesOf(text, /( *)([^\n\v\r]*)(?:\r?[\n\v]|\r|$)/g).map(({ 1: indent = "", 2: line = "", index }) => ({
    text: line.trimEnd(),
    start: index + indent.length,
  }));
}

function* htmlTables(text: string): Iterable<Cell[][]> {
  if (!text.includes("<td")) return;
  let rows: Cell[][] = [];
  for (const { 0: whole, 1: tag, 2: content = "", index } of matchesOf(
    text,
    /<(table|tr|t[dh])\b[^<>]{0,200}>((?:<(?!t)\w{1,8}>){0,3}[^<]{0,256})/g,
  )) {
    if (tag === "table") {
      yield rows;
      rows = [];
    } else if (tag === "tr") rows.push([]);
    else rows.at(-1)?.push({ text: content, start: index + whole.length - content.length });
  }
  yield rows;
}

function* inserts(text: string): Iterable<Cell[][]> {
  const tuple =
    /\s{0,40},?\s{0,40}\(((?:'[^']{0,256}'|\((?:'[^']{0,256}'|[^()']|\([^()]{0,40}\)){0,100}\)|[^()']){1,400})\)/y;
  const value = /(?:'[^']*'|\((?:[^()]|\([^()]*\))*\)|[^,])+/g;
  for (const { 0: opening, 1: columns = "", index } of matchesOf(text, /\(([^()]{1,400})\)\s{0,40}values/gi)) {
    const rows = [columns.split(",").map((name) => ({ text: name, start: index }))];
    tuple.lastIndex = index + opening.length;
    for (let match = tuple.exec(text); match; match = tuple.exec(text)) {
      const start = match.index + match[0].indexOf("(") + 1;
      rows.push(
        Array.from(matchesOf(match[1] ?? "", value), ({ 0: item, index: offset }) => {
          // Only a string is a literal, also inside a call such as `crypt('x', …)`.
          const literal = /'[^']*'|"[^"]*"/.exec(item);
          return { text: literal?.[0] ?? "", start: start + offset + (literal?.index ?? 0) };
        }),
      );
    }
    yield rows;
  }
}
