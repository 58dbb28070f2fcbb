import { isObject } from "../../core/files.js";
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
import { readEntries } from "../transcript/json-lines.js";
import { nestedLogs, siblingLogs } from "./subagent-logs.js";
import { ToolCalls } from "./tool-calls.js";
import { TurnTree } from "./turn-tree.js";
import { blocksOf, messageText, readUserMessage } from "./typed-text.js";

function* eventsOf(entry: Entry, calls: ToolCalls): Generator<EventBody | undefined> {
  const message = isObject(entry.message) ? entry.message : {};
  const blocks = blocksOf(message.content);
  if (entry.type === "assistant") {
    if (entry.isApiErrorMessage || message.model === "<synthetic>") return;
    for (const block of blocks) if (block.type === "tool_use") calls.start(block);
    const text = messageText(blocks);
    if (text) yield { kind: "reply", text };
  } else if (entry.type === "user") {
    const results = blocks.filter((block) => block.type === "tool_result");
    for (const result of results) yield* calls.finish(result);
    if (entry.isMeta || entry.isCompactSummary) return;
    const said = readUserMessage(blocks, entry.origin);
    if (results.length === 0 || said?.kind === "report") yield said;
    else if (said?.kind === "prompt") yield { kind: "comment", text: said.text, isCorrection: false };
  } else if (entry.type === "attachment" && isObject(entry.attachment) && entry.attachment.type === "queued_command") {
    const { prompt, origin, commandMode = "prompt", isMeta } = entry.attachment;
    const said = readUserMessage(prompt, origin);
    if (said?.kind === "report" || (commandMode === "prompt" && !isMeta)) yield said;
  } else if (entry.type === "system" && entry.subtype === "local_command") {
    const said = readUserMessage(entry.content, undefined);
    if (said?.kind === "command") yield said;
  }
}

/** A subagent's prompt is the main agent's text, and only its last reply is its report. */
const isToolWork = ({ kind }: EventBody): boolean => ["edit", "read", "search", "shell"].includes(kind);

const idOf = (entry: Entry): string =>
  textOf(entry.uuid) || fingerprint(JSON.stringify([entry.timestamp, entry.message]));

function noteFacts(entry: Entry, facts: SessionFacts): void {
  if (entry.type !== "user" && entry.type !== "assistant") return;
  facts.sessionId = textOf(entry.sessionId) || facts.sessionId;
  if (textOf(entry.cwd)) facts.folders.add(textOf(entry.cwd));
  if (entry.isSidechain) return;
  facts.branch = textOf(entry.gitBranch) || facts.branch;
  facts.unattended = (facts.unattended ?? true) && entry.entrypoint === "sdk-cli";
}

/** The opening is enough to recognise a report, where the main transcript holds it too. */
const openingOf = (report: string): string => fingerprint(report.slice(0, 40));

function* readSubagent(
  log: TranscriptFile,
  facts: SessionFacts,
  turns: TurnTree,
  reported: Set<string>,
): Generator<SessionEvent> {
  const calls = new ToolCalls();
  let time = log.modified;
  let turn: number | undefined;
  let report: (SessionEvent & { kind: "report" }) | undefined;
  for (const entry of readEntries(log)) {
    if (textOf(entry.cwd)) facts.otherPaths.add(textOf(entry.cwd));
    time = timeOf(entry, time);
    for (const body of eventsOf(entry, calls)) {
      if (!body) continue;
      turn ??= turns.turnAt(time);
      const place = { id: idOf(entry), time, turn, bySubagent: true };
      if (isToolWork(body)) yield { ...body, ...place };
      report = body.kind === "reply" ? { kind: "report", text: body.text, ...place } : undefined;
    }
  }
  // A log that used no tool is Claude Code's own: a warm-up, a title or a suggestion.
  if (report && calls.wasUsed && !reported.has(openingOf(report.text))) yield report;
}

export function* readClaudeCode(file: TranscriptFile, facts: SessionFacts): Generator<SessionEvent> {
  const calls = new ToolCalls();
  const turns = new TurnTree();
  const reported = new Set<string>();
  let time = file.modified;
  let hasSiblingLogs = false;
  let isNamedByPerson = false;
  for (const entry of readEntries(file, facts)) {
    isNamedByPerson ||= entry.type === "custom-title";
    if (entry.type === (isNamedByPerson ? "custom-title" : "ai-title"))
      facts.title = textOf(entry.customTitle ?? entry.aiTitle) || facts.title;
    if (entry.uuid === undefined && entry.type !== "user" && entry.type !== "assistant") continue;
    noteFacts(entry, facts);
    hasSiblingLogs ||=
      /^2\.(?:0\.|1\.\d$)/.test(textOf(entry.version)) ||
      (isObject(entry.toolUseResult) && "agentId" in entry.toolUseResult);
    time = timeOf(entry, time);
    const bySubagent = entry.isSidechain === true;
    let turn = bySubagent ? turns.turnAt(time) : turns.place(entry);
    for (const body of eventsOf(entry, calls)) {
      if (!body || (bySubagent && !isToolWork(body))) continue;
      const opensTurn = body.kind === "prompt" || (body.kind === "command" && body.args !== "");
      if (opensTurn && entry.type === "user") turn = turns.begin(entry, turn, time);
      if (body.kind === "report") reported.add(openingOf(body.text));
      // A spread is several times slower in code that runs once, as a hook's does.
      yield Object.assign(body, { id: idOf(entry), time, turn, bySubagent });
    }
  }
  facts.abandonedTurns = turns.abandoned();
  const siblings = hasSiblingLogs && facts.sessionId ? siblingLogs(file.path, facts.sessionId) : [];
  for (const log of [...nestedLogs(file.path), ...siblings]) yield* readSubagent(log, facts, turns, reported);
}
