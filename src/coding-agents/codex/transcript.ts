import { isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isObject, parseJsonObject } from "../../core/files.js";
import { fingerprint } from "../../core/fingerprint.js";
import {
  type Entry,
  type EventBody,
  type SessionEvent,
  type SessionFacts,
  type TranscriptFile,
  textOf,
  timeOf,
} from "../transcript/events.js";
import { transcriptFile } from "../transcript/file.js";
import { firstEntry, readEntries } from "../transcript/json-lines.js";

const SHELL_TOOLS = new Set(["exec_command", "shell", "shell_command"]);

export const isCodexRollout = (first: Entry | undefined): boolean => isObject(first?.payload);

/** A rollout's first entry describes the session. The result is empty until it is written. */
export function openingOf(path: string): Entry {
  const file = transcriptFile(path);
  const opening = file && firstEntry(file)?.payload;
  return isObject(opening) ? opening : {};
}

export const isUnattended = (opening: Entry): boolean => opening.originator === "codex_exec";

/** A thread that an agent spawned names its parent. A review has only a name here, and the person asked for it. */
export const isSpawned = ({ source }: Entry): boolean => isObject(source) && isObject(source.subagent);

export const filesInPatch = (patch: string): string[] =>
  patch.match(/(?<=^\*\*\* (?:Add|Update|Delete) File: ).+/gm) ?? [];

const BOOKKEEPING = /^(?:session_meta|turn_context|world_state|compacted|thread_settings_applied|warning|error)$/;

export function isBookkeeping(entry: Entry): boolean {
  const { type, role, content } = isObject(entry.payload) ? entry.payload : ({} as Entry);
  if ([entry.type, type].some((kind) => BOOKKEEPING.test(textOf(kind)))) return true;
  const [first] = [content].flat();
  // Codex gives the model AGENTS.md in the user's role.
  const isAdded = role === "user" && /^[#<]/.test(textOf(isObject(first) ? first.text : first));
  return role === "developer" || role === "system" || isAdded;
}

/** A command is a line, or the arguments of a shell that end in one. */
const commandLine = (command: unknown): string => textOf(Array.isArray(command) ? command.at(-1) : command);

const refusalOf = (command: string): EventBody => ({ kind: "rejection", how: "refused", tool: "shell", command });

function shellResult(command: string, output: string): EventBody | undefined {
  const structured = parseJsonObject(output);
  const exitCode = isObject(structured?.metadata)
    ? structured.metadata.exit_code
    : /^(?:Process exited with code|Exit code:) (\d+)/m.exec(output)?.[1];
  if (exitCode === undefined) return /^.{0,200}rejected by user/.test(output) ? refusalOf(command) : undefined;
  const printed = textOf(structured?.output) || output.slice(output.indexOf("Output:\n") + "Output:\n".length);
  return { kind: "shell", command, output: printed, failed: Number(exitCode) !== 0 };
}

const pathIn = (folder: string, path: string): string => (isAbsolute(path) ? path : join(folder, path));

const textIn = ({ content }: Entry): string =>
  (Array.isArray(content) ? content.filter(isObject) : [])
    .flatMap((part) => textOf(part.text) || [])
    .join("\n")
    .trim();

/** Current rollouts tell everything as a finished item, also a call that a script made and no response item shows. */
function* eventsOfItem(item: Entry, folder: string): Generator<EventBody> {
  const text = textIn(item);
  if (item.type === "UserMessage") yield { kind: "prompt", text };
  else if (item.type === "AgentMessage") yield { kind: "reply", text };
  else if (item.type === "WebSearch") yield { kind: "search" };
  else if (item.type === "FileChange") {
    for (const path of Object.keys(isObject(item.changes) ? item.changes : {}))
      yield {
        kind: "edit",
        path: pathIn(folder, path),
        failed: (item.status ?? "completed") !== "completed",
        text: "",
      };
  } else if (item.type === "CommandExecution" && item.status === "declined") yield refusalOf(commandLine(item.command));
  else if (item.type === "CommandExecution") {
    const failed = item.status === "failed" || Boolean(item.exit_code);
    const byPerson = item.source === "user_shell" || undefined;
    yield {
      kind: "shell",
      command: commandLine(item.command),
      output: textOf(item.aggregated_output),
      failed,
      byPerson,
    };
  }
}

/** A command names the folder that it ran in, as a path or a file URL. */
function folderOfItem({ item }: Entry): string | undefined {
  const cwd = isObject(item) ? textOf(item.cwd) : "";
  try {
    return cwd.startsWith("file:") ? fileURLToPath(cwd) : cwd;
  } catch {
    return undefined;
  }
}

/** Codex reads and searches through the shell, mostly by relative paths, and says which paths it found in a command. */
function pathsOfCommand(payload: Entry, folder: string): string[] {
  const run = isObject(payload.item) ? payload.item : payload;
  const workdir = payload.type === "function_call" && parseJsonObject(textOf(payload.arguments))?.workdir;
  const parsed = Array.isArray(run.parsed_cmd) ? run.parsed_cmd.filter(isObject) : [];
  return [workdir, ...parsed.map(({ path }) => path)]
    .flatMap((path) => textOf(path) || [])
    .map((path) => pathIn(folderOfItem({ item: run }) || folder, path));
}

/** Newer versions report a call twice, as an event and as a response item; whichever tells its outcome first closes it. */
function* eventsOf(payload: Entry, open: Map<unknown, string>, folder: string): Generator<EventBody | undefined> {
  const pending = open.get(payload.call_id);
  const close = (body: EventBody | undefined): EventBody | undefined => {
    if (body) open.delete(payload.call_id);
    return body;
  };
  const edit = (path: string, failed: boolean): EventBody | undefined =>
    close({ kind: "edit", path: pathIn(folder, path), failed, text: "" });
  switch (payload.type) {
    case "item_completed":
      if (!isObject(payload.item)) break;
      open.delete(payload.item.id);
      yield* eventsOfItem(payload.item, folder);
      break;
    // Messages in the user's role also carry AGENTS.md and the environment; this event has only what was typed.
    case "user_message":
      yield { kind: "prompt", text: textOf(payload.message).trim() };
      break;
    case "agent_message":
      // As a response item, it is what one agent sent to another.
      if (payload.content) yield { kind: "report", text: textIn(payload) };
      else yield { kind: "reply", text: textOf(payload.message).trim() };
      break;
    case "web_search_end":
      yield { kind: "search" };
      break;
    case "function_call": {
      const input = parseJsonObject(textOf(payload.arguments));
      if (SHELL_TOOLS.has(textOf(payload.name))) open.set(payload.call_id, commandLine(input?.cmd ?? input?.command));
      break;
    }
    case "custom_tool_call":
      if (payload.name === "apply_patch") open.set(payload.call_id, textOf(payload.input));
      break;
    case "function_call_output":
      if (pending) yield close(shellResult(pending, textOf(payload.output)));
      break;
    case "exec_command_end":
      if (pending)
        yield close({
          kind: "shell",
          command: pending,
          output: textOf(payload.aggregated_output),
          failed: payload.exit_code !== 0,
        });
      break;
    case "patch_apply_end":
      for (const path of Object.keys(isObject(payload.changes) ? payload.changes : {}))
        yield edit(path, payload.success !== true);
      break;
    case "custom_tool_call_output":
      for (const path of filesInPatch(pending ?? "")) {
        yield edit(path, !textOf(payload.output).includes("Success."));
      }
  }
}

export function* readCodex(file: TranscriptFile, facts: SessionFacts): Generator<SessionEvent> {
  const open = new Map<unknown, string>();
  let time = file.modified;
  let turn = -1;
  let folder = "";
  let isSubagent = false;
  let firstOwn = 0;
  let said: { text: string; as: unknown } | undefined;
  for (const entry of readEntries(file, facts)) {
    const { payload } = entry;
    // A subagent's log may begin with a copy of its parent's, under new times.
    if (!isObject(payload) || Number(entry.ordinal) < firstOwn) continue;
    time = timeOf(entry, time);
    if (entry.type === "session_meta" && !facts.sessionId) {
      facts.sessionId = textOf(payload.id) || undefined;
      facts.branch = (isObject(payload.git) && textOf(payload.git.branch)) || undefined;
      isSubagent = isSpawned(payload);
      if (isSubagent) firstOwn = Number(payload.subagent_history_start_ordinal ?? 0);
      facts.unattended = isUnattended(payload);
    }
    if (entry.type === "session_meta" || entry.type === "turn_context") folder = textOf(payload.cwd) || folder;
    for (const place of [folder, folderOfItem(payload)]) if (place) facts.folders.add(place);
    for (const path of pathsOfCommand(payload, folder)) facts.otherPaths.add(path);
    if (payload.type === "thread_rolled_back") {
      for (let left = Number(payload.num_turns), last = turn; left > 0 && last >= 0; last--) {
        if (!facts.abandonedTurns.has(last)) left--;
        facts.abandonedTurns.add(last);
      }
    }
    for (const body of eventsOf(payload, open, folder)) {
      if (!body || (body.kind !== "edit" && "text" in body && !body.text)) continue;
      if (body.kind === "prompt" || body.kind === "reply") {
        // A version between the two formats may tell one message in both.
        const isEcho = said?.text === body.text && said.as !== payload.type;
        said = isEcho ? undefined : { text: body.text, as: payload.type };
        if (isEcho) continue;
      }
      if (body.kind === "prompt") turn++;
      // A subagent's prompt is another agent's text, not the person's.
      if (body.kind === "prompt" && isSubagent) Object.assign(body, { kind: "report" });
      // Rollouts have no entry ids.
      yield { ...body, id: `codex-${fingerprint(JSON.stringify([entry.timestamp, payload]))}`, time, turn };
    }
  }
}
