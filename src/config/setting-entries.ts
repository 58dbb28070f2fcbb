import { isMap, isNode, isScalar } from "yaml";
import { isObject } from "../core/files.js";
import { LIMITS, tooLarge } from "../core/limits.js";
import { parseYamlDocument, yamlValue } from "../core/yaml.js";

/** An entry is a top-level key of a settings file, as it was typed, with its lines. */
export type Entry = { key?: string; line: number; text: string } & ({ value: unknown } | { error: string });

function parseEntries(source: string, firstLine: number): Entry[] {
  const document = parseYamlDocument(source);
  const values = yamlValue(document) ?? {};
  if (!isObject(values)) throw new Error("expected `key: value`");
  return (isMap(document.contents) ? document.contents.items : []).map(({ key, value }) => {
    const name = String(isScalar(key) ? key.value : key);
    const line = firstLine + source.slice(0, key?.range[0]).split("\n").length - 1;
    const text = source.slice(key?.range[0], (isNode(value) ? value : key)?.range[1]);
    return { key: name, value: values[name], line, text };
  });
}

/** The list may use dashes or commas, and each item is taken as plain text. */
export function plainList(text: string): string[] {
  return text
    .replace(/(?:^|\s)#.*/g, "")
    .trim()
    .replace(/^\[|\]$/g, "")
    .split(/[,\n]/)
    .map((item) =>
      item
        .trim()
        .replace(/^-\s*/, "")
        .replace(/^["']|["']$/g, ""),
    )
    .filter(Boolean);
}

/**
 * YAML refuses some things that people mean plainly: tabs, a closing `---`, and a bare path that opens with a wildcard.
 */
const mended = (block: string): string =>
  block
    .replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length))
    .replace(/^---[ \t]*$/gm, "")
    .replace(/(?<=[:-][ \t]+|[[,][ \t]*)\*[^,\]\r\n#"']*?(?=[ \t]*(?:[,\]#]|$))/gm, (path) => JSON.stringify(path));

/** After a syntax error each top-level block is read alone, so that one slip spoils one setting. */
export function readEntries(source: string): Entry[] {
  if (source.length > LIMITS.yamlBytes) throw tooLarge("The file", LIMITS.yamlBytes, "Shorten it.");
  try {
    return parseEntries(source, 1);
  } catch {
    let nextLine = 1;
    return source.split(/^(?=[^\s#\]}-])/m).flatMap((text): Entry[] => {
      const line = nextLine;
      nextLine += text.split("\n").length - 1;
      try {
        return parseEntries(mended(text), line);
      } catch (error) {
        return [{ key: /^\w[\w-]*/.exec(text)?.[0], line, text, error: (error as Error).message }];
      }
    });
  }
}
