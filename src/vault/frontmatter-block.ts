export interface FrontmatterBlock {
  /** This is the text between the fences. */
  source: string;
  /** `source` starts at this offset. */
  start: number;
  bodyStart: number;
}

/**
 * Finds the block without parsing it. A fence that names a language (`---js`) or never closes opens none.
 * gray-matter cannot do this: it takes both for frontmatter, gives no positions to edit at, and is too heavy for a hook.
 */
export function findFrontmatter(text: string): FrontmatterBlock | undefined {
  const start = /^---[ \t]*\r?\n/.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  // memento-vault could leave the body on the line of the closing fence.
  const fence = /(?<=\n)---(?:-*[ \t]*(?:\r?\n|$))?/g;
  fence.lastIndex = start;
  const closing = fence.exec(text);
  return closing ? { source: text.slice(start, closing.index), start, bodyStart: fence.lastIndex } : undefined;
}

export function unquote(value: string): string {
  return /^(["']).*\1$/.test(value) ? value.slice(1, -1) : value;
}

/** The block is read line by line, as memento-vault reads it: a value is the rest of its line, or the list below it. */
export function readPropertyLines(source: string): Record<string, string | string[]> {
  const properties = new Map<string, string | string[]>();
  let items: string[] | undefined;
  for (const line of source.split(/\r?\n/)) {
    const [, key, rest = ""] = /^([\w-]+):(.*)$/.exec(line) ?? [];
    if (key !== undefined) {
      items = rest.trim() === "" ? [] : undefined;
      if (!properties.has(key)) properties.set(key, items ?? unquote(rest.trim()));
    } else if (line.trimStart().startsWith("- ")) items?.push(unquote(line.trim().slice(2).trim()));
  }
  return Object.fromEntries(properties);
}
