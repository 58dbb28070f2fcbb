import { isObject } from "../../core/files.js";
import { textOf } from "../transcript/events.js";

/** Gemini CLI escapes each `<` in a hook's text, so the element ends at the first one. */
const HOOK_CONTEXT = /<hook_context>[^<]*<\/hook_context>/g;
const REFERENCED_FILES = "\n--- Content from referenced files ---";

/** Content is a text, a part, or a list of either. A model's thoughts are left out. */
export const textIn = (content: unknown): string =>
  [content]
    .flat()
    .map((part) => (isObject(part) ? (part.thought ? "" : textOf(part.text)) : textOf(part)))
    .join("");

const withoutHookContext = (text: string): string => text.replace(HOOK_CONTEXT, "").trim();

/** Gemini CLI adds to a prompt what hooks said, our own notes included, and the files that it names with `@`. */
export const typedText = (prompt: string): string => withoutHookContext(prompt.split(REFERENCED_FILES, 1)[0] ?? "");

/** The status of a command follows what it printed. */
export function shellResult(result: string): { output: string; failed: boolean } {
  const text = withoutHookContext(result).replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, "");
  const [status = ""] = /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*){1,4}$/.exec(text) ?? [];
  return {
    output: text.slice(0, text.length - status.length).replace(/^Output: (?:\(empty\)$)?/, ""),
    failed: /\n(?:Exit Code: (?!0\b|\()|Signal: (?!\())/.test(status),
  };
}
