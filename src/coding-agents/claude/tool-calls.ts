import { isObject } from "../../core/files.js";
import { type Entry, type EventBody, textOf } from "../transcript/events.js";
import { blocksOf, messageText } from "./typed-text.js";

const REFUSED = /^(?:The user doesn't want to|\[Request interrupted by user|Permission (?:to use|for this))/;
const INTERRUPTED = /^\[Request interrupted|this call was stopped while running/;
const REFUSAL_REASON = /(?:the user said:|reason for the rejection:)\s*([\s\S]+)/;
const ANSWERS = /^User has answered your questions?: ([\s\S]+?)(?:\. You can now continue[\s\S]*)?$/;

const SPEAKS_IN_OUTPUT = new Set<string | undefined>(["Bash", "Task", "Agent", "AskUserQuestion"]);

interface Call {
  name: string;
  input: Entry;
}

function writtenText(input: Entry): string {
  return [input, ...blocksOf(input.edits)].map((edit) => textOf(edit.content ?? edit.new_string)).join("\n");
}

function answersIn(output: string): string {
  const pairs = ANSWERS.exec(output)?.[1];
  return pairs ? pairs.replaceAll('"="', '" → "') : output;
}

function outcomeOf({ name, input }: Call, output: string, failed: boolean): EventBody | undefined {
  const path = textOf(input.file_path ?? input.notebook_path);
  switch (name) {
    case "Edit":
    case "MultiEdit":
    case "Write":
    case "NotebookEdit":
      return path ? { kind: "edit", path, failed, text: writtenText(input) } : undefined;
    case "Read":
      return path ? { kind: "read", path, failed } : undefined;
    case "Grep":
    case "Glob":
    case "WebSearch":
    case "WebFetch":
      return { kind: "search", path: textOf(input.path) || undefined };
    case "Bash":
      // A call is cancelled when one beside it fails.
      return failed && (REFUSED.test(output) || output.startsWith("<tool_use_error>Cancelled"))
        ? undefined
        : { kind: "shell", command: textOf(input.command), output, failed };
    case "ExitPlanMode":
      return !failed && input.plan ? { kind: "plan", text: textOf(input.plan) } : undefined;
    case "Task":
    case "Agent":
      return failed || !output || /^(?:Async agent launched|Spawned)/.test(output)
        ? undefined
        : { kind: "report", text: output };
    case "AskUserQuestion":
      return failed ? undefined : { kind: "comment", text: answersIn(output), isCorrection: false };
    default:
      return undefined;
  }
}

function rejectionOf({ name, input }: Call, output: string, hasReason: boolean): EventBody | undefined {
  // Claude Code also records a refusal when the person approves a plan for a fresh session.
  if (name === "ExitPlanMode" && !hasReason) return undefined;
  const isByRule = output.startsWith("Permission") && !hasReason;
  return {
    kind: "rejection",
    how: INTERRUPTED.test(output) ? "interrupted" : isByRule ? "denied" : "refused",
    tool: name === "ExitPlanMode" ? "the plan" : name,
    command: name === "Bash" ? textOf(input.command) : undefined,
    path: textOf(input.file_path ?? input.notebook_path) || undefined,
  };
}

/** Calls are joined to their results, which can come in any order. A call with no result did not happen. */
export class ToolCalls {
  private readonly open = new Map<unknown, Call>();
  wasUsed = false;

  start(block: Entry): void {
    this.wasUsed = true;
    this.open.set(block.id, { name: textOf(block.name), input: isObject(block.input) ? block.input : {} });
  }

  *finish(block: Entry): Generator<EventBody> {
    const call = this.open.get(block.tool_use_id);
    this.open.delete(block.tool_use_id);
    const failed = block.is_error === true;
    // Most of a transcript is the contents of files, which nothing here needs.
    const output = failed || SPEAKS_IN_OUTPUT.has(call?.name) ? messageText(block.content) : "";
    const outcome = call && outcomeOf(call, output, failed);
    if (outcome) yield outcome;
    if (!failed || !REFUSED.test(output)) return;
    const reason = REFUSAL_REASON.exec(output)?.[1];
    const rejection = call && rejectionOf(call, output, reason !== undefined);
    if (rejection) yield rejection;
    if (reason) yield { kind: "comment", text: reason.trim(), isCorrection: true };
  }
}
