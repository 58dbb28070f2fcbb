import { isObject, parseJsonObject } from "../../core/files.js";
import { type EventBody, textOf } from "../transcript/events.js";

const ADDED_ELEMENTS = ["system-reminder", "ide_opened_file", "ide_selection", "user-prompt-submit-hook"];
const NOT_TYPED = /^(?:<local-command-|<bash-std(?:out|err)>|\[Request interrupted by user)/;
/** Older versions do not mark what a hook answered, nor a message from another agent, which may follow a banner. */
const HOOK_FEEDBACK = /^[A-Z]\w+(?::\S+)? hook (?:feedback|blocking error|additional context)\b[^\n]{0,300}:/;
const AGENT_OPENING = /^(?:[^\n<]{0,200}\n+)?<(?:teammate|agent|cross-session)-message[\s>]/;
const AGENT_MESSAGE = /<((?:teammate|agent|cross-session)-message)\b[^>]{0,2000}>([\s\S]*?)(?:<\/\1>|$)/g;

export function blocksOf(content: unknown): Record<string, unknown>[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.filter(isObject) : [];
}

export function inside(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end).trim() : undefined;
}

function withoutElement(text: string, tag: string): string {
  let kept = "";
  let from = 0;
  for (let start = text.indexOf(`<${tag}>`); start >= 0; start = text.indexOf(`<${tag}>`, from)) {
    const end = text.indexOf(`</${tag}>`, start);
    if (end < 0) break;
    kept += text.slice(from, start);
    from = end + tag.length + 3;
  }
  return kept + text.slice(from);
}

/** The text leaves out what Claude Code or an editor added to the message. */
export function messageText(content: unknown): string {
  let joined = "";
  for (const block of blocksOf(content)) {
    const raw = block.type === "text" ? textOf(block.text) : "";
    const text = (raw.includes("<") ? ADDED_ELEMENTS.reduce(withoutElement, raw) : raw).trim();
    if (text) joined = joined ? `${joined}\n${text}` : text;
  }
  return joined;
}

/** The report holds what other agents wrote, without the JSON by which a team says who is idle or done. */
function agentsReport(text: string): EventBody | undefined {
  const messages = [...text.matchAll(AGENT_MESSAGE)].map(([, , message = ""]) => message.trim());
  const prose = messages.filter((message) => message && !parseJsonObject(message)).join("\n\n");
  return prose ? { kind: "report", text: prose } : undefined;
}

/** Many messages in the user's role were typed by nobody, so the result says what one really is. */
export function readUserMessage(content: unknown, origin: unknown): EventBody | undefined {
  const text = messageText(content);
  if (text.startsWith("<task-notification>")) {
    const result = inside(text, "result");
    return result ? { kind: "report", text: result } : undefined;
  }
  const isHuman = isObject(origin) && origin.kind === "human";
  if (AGENT_OPENING.test(text) && (!isHuman || text.startsWith("<"))) return agentsReport(text);
  if (!isHuman && HOOK_FEEDBACK.test(text)) return undefined;
  if ((isObject(origin) && !isHuman) || NOT_TYPED.test(text)) return undefined;
  if (/^<command-(?:name|message)>/.test(text)) {
    const name = inside(text, "command-name") ?? inside(text, "command-message") ?? "";
    return { kind: "command", name: name.replace(/^\/?/, "/"), args: inside(text, "command-args") ?? "" };
  }
  if (text.startsWith("<bash-input>")) {
    return { kind: "shell", command: inside(text, "bash-input") ?? "", output: "", failed: false, byPerson: true };
  }
  if (text) return { kind: "prompt", text };
  return blocksOf(content).some((block) => block.type === "image") ? { kind: "prompt", text: "[Image]" } : undefined;
}
