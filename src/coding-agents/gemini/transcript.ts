import { join, resolve } from "node:path";
import { isObject, readText } from "../../core/files.js";
import {
  type Entry,
  type EventBody,
  type SessionEvent,
  type SessionFacts,
  type TranscriptFile,
  textOf,
  timeOf,
} from "../transcript/events.js";
import { readEntries } from "../transcript/json-lines.js";
import { shellResult, textIn, typedText } from "./text.js";

/* The transcript is a log of changes: a message is written again, whole, each time that one of its tool calls moves on. */

/** Gemini CLI itself writes these in the person's role. */
const NOT_TYPED =
  /^(?:<session_context>|<state_snapshot>|Here is (?:the|a summary of changes in the) user's editor context|(?:System: )?Please continue\.$|User steering update:|User hints:)/;
const OWN_COMMAND = /^I ran the following shell command:\n```sh\n([\s\S]*?)\n```/;
const SEARCH_TOOLS = /^(?:glob|grep_search|search_file_content|list_directory|google_web_search|web_fetch)$/;

const objectsIn = (list: unknown): Entry[] => (Array.isArray(list) ? list.filter(isObject) : []);

/** The result is undefined unless the person said or did something in this message. */
function said({ content, displayContent }: Entry): EventBody | undefined {
  if (objectsIn(content).some((part) => part.functionResponse)) return undefined;
  // What is displayed is what was typed, before a command or a file's name was expanded.
  const text = typedText(textIn(displayContent ?? content));
  if (text === "" || NOT_TYPED.test(text)) return undefined;
  const command = OWN_COMMAND.exec(text)?.[1];
  if (command) return { kind: "shell", command, output: "", failed: false, byPerson: true };
  const [, name, args = ""] = (displayContent !== undefined && /^(\/[\w:-]+)(?:\s+([\s\S]*))?$/.exec(text)) || [];
  return name ? { kind: "command", name, args } : { kind: "prompt", text };
}

export const isBookkeeping = (entry: Entry): boolean =>
  entry.type === "user"
    ? textIn(entry.content) !== ""
    : /^(?:info|warning|error)$/.test(textOf(entry.type)) || "$set" in entry;

function resultOf(call: Entry): string {
  const [{ functionResponse: answer } = {}] = objectsIn(call.result);
  const response = isObject(answer) && isObject(answer.response) ? answer.response : {};
  return textOf(response.output) || textOf(response.error);
}

function eventOfCall(call: Entry, folder: string): EventBody | undefined {
  const [name, args] = [textOf(call.name), isObject(call.args) ? call.args : {}];
  const given = textOf(args.file_path) || textOf(args.dir_path);
  const path = given ? resolve("/", folder, given) : undefined;
  const command = textOf(args.command) || undefined;
  const failed = call.status === "error";
  if (call.status === "cancelled") {
    const how = resultOf(call).includes("User denied") ? "refused" : "interrupted";
    return { kind: "rejection", how, tool: name, command, path };
  }
  if (name === "run_shell_command" && command) {
    const result = shellResult(resultOf(call));
    return { kind: "shell", command, output: result.output, failed: failed || result.failed };
  }
  if (name === "read_file" && path) return { kind: "read", path, failed };
  if ((name === "write_file" || name === "replace") && path)
    return { kind: "edit", path, failed, text: textOf(args.content) || textOf(args.new_string) };
  return SEARCH_TOOLS.test(name) ? { kind: "search", path } : undefined;
}

/** The result pairs each event of a model's message with an id that stays when the message is written again. */
function* eventsOfReply(message: Entry, folder: string): Generator<[string, EventBody]> {
  const text = textIn(message.content).trim();
  if (text) yield [textOf(message.id), { kind: "reply", text }];
  for (const call of objectsIn(message.toolCalls)) {
    const body = /^(?:success|error|cancelled)$/.test(textOf(call.status)) && eventOfCall(call, folder);
    if (body) yield [`${message.id}-${call.id}`, body];
  }
}

/** A command's folder, the files of `read_many_files` and a prompt's `@file` are relative to the launch folder. */
function pathsIn(message: Entry): string[] {
  const typed = message.type === "user" ? textIn(message.displayContent ?? message.content) : "";
  const given = objectsIn(message.toolCalls).flatMap(({ name, args }) =>
    isObject(args) ? [args.dir_path, name === "read_many_files" && args.include].flat() : [],
  );
  return [...(typed.match(/(?<=(?:^|\s)@)\S{1,500}/g) ?? []), ...given.flatMap((path) => textOf(path) || [])];
}

/** The first message lists the folders of the workspace, the launch folder first. */
function workspaceIn(message: Entry): string[] {
  const list = /^<session_context>[\s\S]*?Workspace Directories:\*\*((?:\n {2}- .+)+)/.exec(textIn(message.content));
  return list?.[1]?.split("\n  - ").slice(1) ?? [];
}

/** After a compression, the summary and copies of the last turns are logged as new messages that no model gave. */
const isCopiedReply = ({ type, model, content }: Entry): boolean =>
  type === "gemini" && !model && objectsIn(content).length > 0;

export function* readGemini(file: TranscriptFile, facts: SessionFacts): Generator<SessionEvent> {
  const root = readText(join(file.path, "../../.project_root"))?.trim();
  if (root) facts.folders.add(root);
  facts.omitsBranch = true;
  const turnOf = new Map<unknown, number>();
  const told = new Set<string>();
  let time = file.modified;
  let turn = -1;
  let isSubagent = false;
  // Only the next message shows whether one in the person's role is a copy.
  let held: SessionEvent | undefined;
  function* release(): Generator<SessionEvent> {
    if (held) yield held;
    held = undefined;
  }
  for (const entry of readEntries(file, facts)) {
    if (typeof entry.projectHash === "string") {
      facts.sessionId ??= textOf(entry.sessionId) || undefined;
      isSubagent = entry.kind === "subagent";
    }
    const { directories } = isObject(entry.$set) ? entry.$set : entry;
    for (const folder of [...workspaceIn(entry), ...[directories].flat()])
      if (typeof folder === "string") facts.folders.add(folder);
    const [launchFolder = ""] = facts.folders;
    for (const path of pathsIn(entry)) facts.otherPaths.add(resolve("/", launchFolder, path));
    // A rewind into the middle of a turn only drops a call that was cut short.
    const rewound = turnOf.get(entry.$rewindTo) ?? Infinity;
    for (let undone = rewound; undone <= turn; undone++) facts.abandonedTurns.add(undone);

    if (isCopiedReply(entry)) held = undefined;
    else if (entry.type === "user" && !turnOf.has(entry.id)) {
      yield* release();
      time = timeOf(entry, time);
      const body = said(entry);
      if (body?.kind === "prompt" || body?.kind === "command") turnOf.set(entry.id, ++turn);
      // A subagent's prompt is another agent's text, not the person's.
      if (body?.kind === "prompt" && isSubagent) Object.assign(body, { kind: "report" });
      held = body && { ...body, id: `gemini-${entry.id}`, time, turn };
    } else if (entry.type === "gemini") {
      yield* release();
      time = timeOf(entry, time);
      for (const [id, body] of eventsOfReply(entry, launchFolder)) {
        if (!told.has(id)) yield { ...body, id: `gemini-${id}`, time, turn };
        told.add(id);
      }
    }
  }
  yield* release();
}
