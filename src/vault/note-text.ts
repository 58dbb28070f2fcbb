import { Document, isSeq } from "yaml";
import { localStamp } from "../core/time.js";

type Value = string | number | boolean | string[] | Date | undefined;
export type Properties = Record<string, Value>;

/** A value is quoted wherever YAML 1.1 or 1.2 would misread it, since readers of both exist. */
function yamlLine(key: string, value: Exclude<Value, undefined>): string {
  if (value instanceof Date) return `${key}: ${localStamp(value.getTime())}\n`;
  const document = new Document({ [key]: value }, { compat: "yaml-1.1" });
  const node = document.get(key, true);
  if (isSeq(node)) node.flow = true;
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, blockQuote: false });
}

/** A property without a value gets no line. */
export function formatFrontmatter(properties: Properties): string {
  const lines = Object.entries(properties).map(([key, value]) => (value === undefined ? "" : yamlLine(key, value)));
  return `---\n${lines.join("")}---\n`;
}

export const asBlockQuote = (text: string): string => text.replace(/^/gm, "> ").replace(/^> $/gm, ">");

/** The body is the text below the frontmatter. Its parts must be Markdown that is safe to insert. */
export function formatBody(body: string, quotes: string[], links: string[]): string {
  const sections = [
    body,
    ...(quotes.length > 0 ? ["## Evidence", ...quotes.map(asBlockQuote)] : []),
    ...(links.length > 0 ? ["## Related", links.map((link) => `- ${link}`).join("\n")] : []),
  ];
  return `\n${sections.join("\n\n")}\n`;
}

/** A note's claim is its body without the evidence and the links. */
export function claimOf(body: string): string {
  return (body.split(/^## (?:Evidence|Related)\s*$/m)[0] ?? "").trim();
}

/** Only the block quotes below `## Evidence` count. */
export function quotesOf(body: string): string[] {
  const section = /^## Evidence\s*$([\s\S]*?)(?=^## |$(?![\s\S]))/m.exec(body)?.[1] ?? "";
  return (section.match(/^>.*(?:\r?\n>.*)*/gm) ?? [])
    .map((quote) => quote.replace(/^> ?/gm, "").trim())
    .filter(Boolean);
}
