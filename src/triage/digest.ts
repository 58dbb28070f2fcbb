import { isAbsolute, relative } from "node:path";
import type { DigestPart, Passage } from "../agents/conversation.js";
import type { Settings } from "../config/settings.js";
import { isInside, realPath } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { characterBoundary, cut, cutMiddle, oneLine, printable } from "../core/text.js";
import { requestOf } from "./session.js";
import { hasFailed, isCommit, isLookingAround, isTestRun, savesNotes, usesMemento } from "./shell-commands.js";
import { isNotable } from "./significance.js";
import type { SessionEvent } from "./transcript/events.js";

/** Past these, a text is a pasted log or a generated file, and its two ends say enough. */
const MAX_CHARS = { message: 100_000, report: 12_000, document: 6000, command: 300, failure: 700, success: 300 };
/** The tags around each passage. */
const PASSAGE_OVERHEAD = 26;

const clean = (text: string, max: number): string => cutMiddle(printable(redact(text)).trim(), max);

interface Scope {
  settings: Settings;
  /** The top of the repository. */
  root: string;
}

/** Relative to the repository, or undefined outside it. */
function repositoryPath(path: string, root: string): string | undefined {
  const inside = [path, isAbsolute(path) ? realPath(path) : path].find((spelling) => isInside(root, spelling));
  return inside && oneLine(redact(relative(root, inside)));
}

/** Output goes along only where it shows a failure or proves a fix: the rest is file contents and noise. */
function describeShell(shell: SessionEvent & { kind: "shell" }): string | undefined {
  if (usesMemento(shell) || isLookingAround(shell)) return undefined;
  const command = `$ ${cut(oneLine(redact(shell.command)), MAX_CHARS.command)}`;
  if (hasFailed(shell)) return `${command}\nFAILED: ${clean(shell.output, MAX_CHARS.failure)}`;
  if (shell.byPerson || !(isTestRun(shell) || isCommit(shell))) return shell.bySubagent ? undefined : command;
  return `${command}\nOK: ${clean(shell.output, MAX_CHARS.success)}`;
}

function describe(event: SessionEvent, { settings, root }: Scope): [Passage["speaker"], string | undefined] {
  switch (event.kind) {
    case "prompt":
    case "command":
      return ["user", clean(requestOf(event) ?? "", MAX_CHARS.message)];
    case "comment":
      return ["user", clean(event.text, MAX_CHARS.message)];
    case "reply":
    case "plan":
      return ["assistant", clean(event.text, MAX_CHARS.message)];
    case "report":
      return ["subagent", clean(event.text, MAX_CHARS.report)];
    case "shell":
      return ["tool", describeShell(event)];
    case "edit": {
      if (event.failed) return ["tool", undefined];
      const line = `Edited ${repositoryPath(event.path, root) ?? oneLine(redact(event.path))}`;
      // A plan's decisions are in the file, not in the talk about it.
      const isDocument =
        /\.(?:md|txt|rst)$/i.test(event.path) && isNotable(event.path, root, settings.notable_patterns);
      return ["tool", isDocument ? `${line}:\n${clean(event.text, MAX_CHARS.document)}` : line];
    }
    default:
      return ["tool", undefined];
  }
}

function* piecesOf(text: string, max: number): Generator<string> {
  let rest = text;
  while (rest.length > max) {
    const lastBreak = Math.max(rest.lastIndexOf("\n", max - 1), rest.lastIndexOf(". ", max - 1));
    const end = lastBreak > max / 2 ? lastBreak + 1 : characterBoundary(rest, max);
    yield rest.slice(0, end);
    rest = rest.slice(end).trimStart();
  }
  if (rest) yield rest;
}

/** Streams events into redacted parts of a bounded size, breaking before a prompt where it can. */
export function* buildDigest(events: Iterable<SessionEvent>, scope: Scope): Generator<DigestPart> {
  const limit = scope.settings.digest_part_chars;
  const emptyPart = (): DigestPart => ({ passages: [], files: [], testsPass: false, committed: false });
  let part = emptyPart();
  let size = 0;
  let isReportingSave = false;
  for (const event of events) {
    if (event.kind === "shell" && savesNotes(event)) isReportingSave = true;
    else if (event.kind === "prompt" || event.kind === "command" || event.kind === "edit") isReportingSave = false;
    if (isReportingSave) continue;

    const [speaker, text = ""] = describe(event, scope);
    for (const piece of piecesOf(text, limit - PASSAGE_OVERHEAD)) {
      if (speaker === "tool" && part.passages.at(-1)?.text === piece) continue;
      const cost = piece.length + PASSAGE_OVERHEAD;
      if (size + cost > limit || (speaker === "user" && size > limit * 0.85)) {
        yield part;
        [part, size] = [emptyPart(), 0];
      }
      part.passages.push({ speaker, text: piece, time: event.time });
      size += cost;
    }
    const file =
      (event.kind === "edit" || event.kind === "read") && !event.failed && repositoryPath(event.path, scope.root);
    if (file && !part.files.includes(file)) part.files.push(file);
    if (event.kind === "shell" && !event.byPerson) {
      if (isTestRun(event)) part.testsPass = !hasFailed(event);
      part.committed ||= isCommit(event) && !event.failed;
    }
  }
  if (part.passages.length > 0) yield part;
}
