import { existsSync } from "node:fs";
import { join } from "node:path";

/** Logseq keeps the earlier versions of its pages inside the graph. */
export const isLogseqBackup = (path: string): boolean => /(?:^|\/)logseq\/(?:bak|version-files)\//.test(path);

/** The graph may be the vault, or a folder in it. */
export function isLogseqPage(vault: string, path: string): boolean {
  const graph = /^(.*?\/)??(?:pages|journals)\//.exec(path);
  return graph !== null && existsSync(join(vault, graph[1] ?? "", "logseq/config.edn"));
}

/** A file name spells the `/` of a namespace as `___`, and other signs as an address does. */
export function pageName(stem: string): string {
  const name = stem.replaceAll("___", "/").replace(/^(\d{4})_(\d\d)_(\d\d)$/, "$1-$2-$3");
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** A page opens with `key:: value` lines. A list is separated by commas, and its items may be links or tags. */
export function pageProperties(body: string): Record<string, string | string[]> {
  const properties = new Map<string, string | string[]>();
  for (const line of body.trimStart().split(/\r?\n/, 200)) {
    const [, written, value = ""] = /^(?:- | {2})?([\w-]+)::(?: (.*))?$/.exec(line) ?? [];
    if (!written || (line.startsWith("- ") && properties.size > 0)) break;
    const key = written.toLowerCase();
    const items = value.match(/\[\[[^[\]]+\]\]|#[^\s,[]+|[^\s,#[\]][^,[\]]*/g) ?? [];
    const isList = key === "tags" || key === "alias";
    properties.set(key, isList ? items.map((item) => item.replace(/^\[\[|\]\]$/g, "")) : value);
  }
  return Object.fromEntries(properties);
}

/** Tags of several words are written `#[[like this]]`. */
export const bracketedTags = (prose: string): string[] =>
  prose.match(/(?<=(?:^|\s)#\[\[)[^[\]\n]{1,100}(?=\]\])/g) ?? [];
