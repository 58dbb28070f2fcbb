import { isMap, isNode, isScalar } from "yaml";
import { parseYamlDocument } from "../core/yaml.js";
import { findFrontmatter } from "./frontmatter-block.js";
import { formatFrontmatter, type Properties } from "./note-text.js";
import { lineEndOf } from "./sections.js";

/** Null removes a property. */
type Changes = Record<string, Properties[string] | null>;

/** Each top-level property's lower-cased key maps to the range of whole lines that it takes. */
function propertyRanges(source: string): Map<string, [start: number, end: number]> {
  const { contents } = parseYamlDocument(source, "failsafe");
  const ranges = new Map<string, [number, number]>();
  for (const { key, value } of isMap(contents) ? contents.items : []) {
    if (!isScalar(key)) continue;
    const end = Math.max(key.range[1], isNode(value) ? value.range[1] : 0);
    ranges.set(String(key.value).toLowerCase(), [key.range[0], source.indexOf("\n", end - 1) + 1]);
  }
  return ranges;
}

/** `values` are set, and missing `defaults` are added. The frontmatter must be valid. Other lines stay as they are. */
export function setProperties(text: string, values: Changes, defaults: Properties = {}): string {
  const block = findFrontmatter(text);
  if (!block && Object.values({ ...values, ...defaults }).every((value) => value == null)) return text;
  if (!block) return setProperties(`---\n---\n${text}`, values, defaults);
  let { source } = block;
  const put = (key: string, value: Changes[string], replaces: boolean): void => {
    const range = propertyRanges(source).get(key);
    if (value === undefined || (range && !replaces)) return;
    const line = formatFrontmatter({ [key]: value ?? undefined })
      .slice(4, -4)
      .replaceAll("\n", lineEndOf(text));
    source = range ? source.slice(0, range[0]) + line + source.slice(range[1]) : source + line;
  };
  for (const [key, value] of Object.entries(values)) put(key, value, true);
  for (const [key, value] of Object.entries(defaults)) put(key, value, false);
  return text.slice(0, block.start) + source + text.slice(block.start + block.source.length);
}
