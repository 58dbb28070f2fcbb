import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

/* jsonc-parser's own edits reformat the neighbouring lines. These touch no other byte, so a removal undoes an addition. */

function nodeAt(text: string, path: JSONPath): Node {
  const root = parseTree(text);
  const node = root && findNodeAtLocation(root, path);
  if (!node) throw new Error(`nothing at ${path.join(".")}`);
  return node;
}

const endOf = (node: Node): number => node.offset + node.length;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

/**
 * The array at `path` gains an item or, with `key`, the object there gains a property. The file's own style is kept.
 */
export function appendJson(text: string, path: JSONPath, value: unknown, key?: string): string {
  const container = nodeAt(text, path);
  const last = container.children?.at(-1);
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /^([ \t]+)"/m.exec(text)?.[1] ?? "  ";
  const outer = indentAt(text, container.offset);
  const isOneLine = last !== undefined && !text.slice(container.offset, endOf(container)).includes("\n");
  const newLine = isOneLine ? "" : lineEnd + outer + unit;
  const json = JSON.stringify(value, null, isOneLine ? undefined : unit).replaceAll("\n", newLine);
  const item = newLine + (key === undefined ? json : `${JSON.stringify(key)}: ${json}`);
  const at = last ? endOf(last) : container.offset + 1;
  const added = last ? `,${item}` : item + (container.length === 2 ? lineEnd + outer : "");
  return text.slice(0, at) + added + text.slice(at);
}

function commaAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return scanner.getTokenOffset();
}

export function removeJson(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const node = value.parent?.type === "property" ? value.parent : value;
  const container = node.parent ?? node;
  const siblings = container.children ?? [];
  const before = text.slice(0, node.offset).trimEnd();
  // The line break that ends a comment has to stay.
  const start = /\/\/[^\n"]*$/.test(before) ? node.offset : before.length;
  if (siblings.length === 1) {
    const rest = text.slice(endOf(node));
    return text.slice(0, start) + (start === container.offset + 1 ? rest.replace(/^\s+(?=[\]}])/, "") : rest);
  }
  const comma = commaAfter(text, siblings[siblings.indexOf(node) - 1] ?? node);
  return comma < start
    ? text.slice(0, comma) + text.slice(comma + 1, start) + text.slice(endOf(node))
    : text.slice(0, start) + text.slice(endOf(node), comma) + text.slice(comma + 1);
}
