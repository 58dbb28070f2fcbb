import { closeSync, openSync } from "node:fs";
import { isObject, parseJsonObject } from "../../core/files.js";
import { fingerprint } from "../../core/fingerprint.js";
import { type Entry, textOf, timeOf } from "../transcript/events.js";
import { linesBackwards, readBytes } from "../transcript/lines-backwards.js";
import type { Prompt, Stretch } from "../transcript/recent.js";
import { blocksOf, messageText, readUserMessage } from "./typed-text.js";

/* The transcript is read from its end, so that the cost depends on the last turn and not on the session. */

const HEAD_BYTES = 700;
/** Inside a JSON string these quotes would be escaped, so nobody's text can look like this. */
const NEVER_TYPED = /"type": ?"(?:tool_result|tool_use|thinking|api-request[\w-]*|progress)"/;
const ASSISTANT = /"role": ?"assistant"/;

/** The result is undefined unless the entry holds a message in the person's role. */
function messageOf(entry: Entry): { content: unknown; origin: unknown } | undefined {
  const { message, attachment } = entry;
  if (entry.isSidechain || entry.isMeta || entry.isCompactSummary) return undefined;
  if (entry.type === "user" && isObject(message)) {
    const isResult = blocksOf(message.content).some((block) => block.type === "tool_result");
    return isResult ? undefined : { content: message.content, origin: entry.origin };
  }
  if (!isObject(attachment) || attachment.type !== "queued_command" || attachment.isMeta) return undefined;
  const isPrompt = (attachment.commandMode ?? "prompt") === "prompt";
  return isPrompt ? { content: attachment.prompt, origin: attachment.origin } : undefined;
}

const isReply = (entry: Entry | undefined): boolean => entry?.type === "assistant" && !entry.isApiErrorMessage;

/**
 * The result lists what the person typed in a stretch and did not take back, oldest first. It is undefined if that
 * takes reading over `maxBytes`.
 */
export function latestPrompts(path: string, { from, to }: Stretch, maxBytes = Infinity): Prompt[] | undefined {
  if (from !== undefined && to - from > maxBytes) return undefined;
  const prompts: Prompt[] = [];
  const parents = new Set<unknown>();
  const start = Math.max(from ?? 0, to - maxBytes);
  // An interrupted turn fires no hook, so the turn after it answers for both.
  let isBeforeTurn = false;
  const file = openSync(path, "r");
  try {
    for (const line of linesBackwards(file, start, to)) {
      const head = line.toString("latin1", 0, HEAD_BYTES);
      if (NEVER_TYPED.test(head)) continue;
      if (ASSISTANT.test(head)) {
        if (isBeforeTurn && from === undefined && isReply(parseJsonObject(line.toString()))) return prompts;
        continue;
      }
      const entry =
        line.includes('"user"') || line.includes('"queued_command"') ? parseJsonObject(line.toString()) : undefined;
      const message = entry && messageOf(entry);
      if (!entry || !message) continue;
      const said = readUserMessage(message.content, message.origin);
      if (entry.type === "user") {
        isBeforeTurn = !messageText(message.content).startsWith("[Request interrupted");
        // A prompt that was taken back shares its parent with the one typed in its place.
        if (entry.parentUuid !== undefined && parents.has(entry.parentUuid)) continue;
        parents.add(entry.parentUuid);
      }
      if (said?.kind !== "prompt") continue;
      prompts.unshift({
        id: textOf(entry.uuid) || fingerprint(JSON.stringify([entry.timestamp, said.text])),
        time: timeOf(entry, Date.now()),
        text: said.text,
        unattended: entry.entrypoint === "sdk-cli",
      });
    }
    return start > (from ?? 0) ? undefined : prompts;
  } finally {
    closeSync(file);
  }
}

/**
 * `offset` is where the last whole line ends. `mark` fingerprints what precedes it, which tells a rewritten file from a
 * longer one.
 */
export function bookmarkAt(path: string, size: number): { offset: number; mark: string } {
  const file = openSync(path, "r");
  try {
    const [unfinished = Buffer.alloc(0)] = linesBackwards(file, 0, size);
    const isWhole = unfinished.at(-1) === "}".charCodeAt(0) && parseJsonObject(unfinished.toString()) !== undefined;
    const offset = isWhole ? size : size - unfinished.length;
    return { offset, mark: fingerprint(readBytes(file, Math.max(0, offset - HEAD_BYTES), offset).toString("latin1")) };
  } finally {
    closeSync(file);
  }
}
