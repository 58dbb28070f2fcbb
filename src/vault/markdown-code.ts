export interface MarkdownPiece {
  kind: "prose" | "span" | "fence";
  text: string;
  /** If the fence never closes, this is the marker that would close it. */
  unclosed?: string;
}

function splitSpans(line: string, add: (kind: MarkdownPiece["kind"], text: string) => void): void {
  const runs = [...line.matchAll(/`+/g)];
  const nextOfLength = new Map<number, number>();
  const closers: (number | undefined)[] = [];
  for (let index = runs.length - 1; index >= 0; index--) {
    const length = runs[index]?.[0].length ?? 0;
    closers[index] = nextOfLength.get(length);
    nextOfLength.set(length, index);
  }
  let done = 0;
  runs.forEach((run, index) => {
    const closer = runs[closers[index] ?? -1];
    if (run.index < done || !closer || line[run.index - 1] === "\\") return;
    add("prose", line.slice(done, run.index));
    done = closer.index + closer[0].length;
    add("span", line.slice(run.index, done));
  });
  add("prose", line.slice(done));
}

/** The margin is the width of the indent and the list markers that a line opens with. */
const marginOf = (line: string): number => /^[ \t]*(?:(?:[-*+]|\d{1,9}[.)]) +){0,8}/.exec(line)?.[0].length ?? 0;

/**
 * Markdown is split into code and prose in linear time, and the pieces join up to the text. `inLists` also finds the
 * fences in list items. That guesses at the nesting, so use it for reading and not for deciding what to escape.
 */
export function splitCode(markdown: string, inLists = false): MarkdownPiece[] {
  const pieces: MarkdownPiece[] = [];
  const add = (kind: MarkdownPiece["kind"], text: string): void => {
    const last = pieces.at(-1);
    if (kind === "prose" && last?.kind === kind) last.text += text;
    else if (text) pieces.push({ kind, text });
  };
  let fence: MarkdownPiece | undefined;
  let fenceMargin = 0;
  for (const line of markdown.split(/(?<=\n)/)) {
    const indent = line.search(/\S/);
    // A fence in a list item ends with the item.
    if (fence?.unclosed && indent >= 0 && indent < fenceMargin && !line.startsWith(fence.unclosed, indent))
      fence.unclosed = undefined;
    const nested = inLists && !/^ {0,3}[`~]/.test(line) ? marginOf(line) : 0;
    const margin = fence?.unclosed ? Math.min(fenceMargin, indent) : nested;
    const [, marker, rest = ""] = /^ {0,3}(`{3,}|~{3,})(.*)/.exec(line.slice(Math.max(0, margin))) ?? [];
    if (fence?.unclosed) {
      fence.text += line;
      if (marker?.startsWith(fence.unclosed) && rest.trim() === "") fence.unclosed = undefined;
    } else if (marker && !(marker.startsWith("`") && rest.includes("`"))) {
      fence = { kind: "fence", text: line, unclosed: marker };
      fenceMargin = margin;
      pieces.push(fence);
    } else if (line.includes("`")) splitSpans(line, add);
    else add("prose", line);
  }
  return pieces;
}

/** The code is blanked out. Positions and lines stay as they are. */
export function maskCode(markdown: string): string {
  if (!/`|~~~/.test(markdown)) return markdown;
  return splitCode(markdown, true)
    .map(({ kind, text }) => (kind === "prose" ? text : text.replace(/[^\r\n]+/g, (code) => "·".repeat(code.length))))
    .join("");
}
