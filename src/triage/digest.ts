import type { DigestPart } from "../agents/digest-part.js";
import type { SessionEvent } from "../coding-agents/transcript/events.js";
import { piecesOf } from "../core/text.js";
import { describeEvent, repositoryPath, type Scope } from "./describe-event.js";
import { GrowingPart, PASSAGE_OVERHEAD } from "./growing-part.js";
import { hasCommitted, isTestRun, resultOf, savesNotes } from "./shell-commands.js";
import { shortReport, withoutNextStep, withShortBlocks, withShortLists } from "./shorten-prose.js";
import { ToolLog } from "./tool-log.js";

/**
 * The agent goes on to tell what mattered in a report, and a document stays in its file. Later sessions are given an
 * instruction file anyway.
 */
const MAX_CHARS = { report: 4000, document: 3000, instructions: 800 };
const INSTRUCTION_FILE = /(?:^|\/)(?:CLAUDE|AGENTS|SKILL)\.md$/;
const AGENTS_WORK = new Set<SessionEvent["kind"]>(["reply", "edit", "read", "search", "shell", "report"]);

function* withNext<Item>(items: Iterable<Item>): Generator<[Item, Item | undefined]> {
  let previous: Item | undefined;
  for (const item of items) {
    if (previous) yield [previous, item];
    previous = item;
  }
  if (previous) yield [previous, undefined];
}

/** The agent went on by itself, so the person did not answer the reply before. */
const goesOn = (next?: SessionEvent): boolean =>
  next !== undefined && AGENTS_WORK.has(next.kind) && !next.bySubagent && !(next.kind === "edit" && next.failed);

/** The archive keeps an event's whole description. A model is sent only what could teach it something. */
function shortened(text: string, event: SessionEvent, next: SessionEvent | undefined, log: ToolLog): string {
  switch (event.kind) {
    case "reply":
      if (goesOn(next)) return withShortBlocks(withoutNextStep(text));
      return withShortBlocks(log.hasEdits ? withShortLists(text) : text);
    case "plan":
      return withShortBlocks(text);
    case "report":
      return shortReport(text, MAX_CHARS.report);
    case "edit":
      if (!text.includes("\n")) return log.edit(text);
      return shortReport(text, INSTRUCTION_FILE.test(event.path) ? MAX_CHARS.instructions : MAX_CHARS.document);
    case "shell":
      return log.shell(event, text);
    default:
      log.startTurn();
      return text;
  }
}

function noteProof(part: DigestPart, event: SessionEvent, root: string): void {
  const file = (event.kind === "edit" || event.kind === "read") && !event.failed && repositoryPath(event.path, root);
  if (file && !part.files.includes(file)) part.files.push(file);
  if (file && event.kind === "edit" && !part.edited?.includes(file)) part.edited?.push(file);
  // Tests prove nothing about code that changed after them.
  if (event.kind === "edit" && !event.failed && !/\.(?:md|txt|rst)$/i.test(event.path)) part.testsPass = false;
  if (event.kind === "shell" && !event.byPerson) {
    if (isTestRun(event)) part.testsPass = resultOf(event) === "passed";
    part.committed ||= hasCommitted(event);
  }
}

/** Events are streamed into redacted parts of a bounded size. A part ends before a prompt where it can. */
export function* buildDigest(events: Iterable<SessionEvent>, scope: Scope): Generator<DigestPart> {
  const limit = scope.settings.digest_part_chars;
  let [growing, log] = [new GrowingPart(), new ToolLog()];
  let hasJustSaved = false;
  for (const [event, next] of withNext(events)) {
    // The reply that follows a save only lists the notes.
    const isSaveReport = hasJustSaved && event.kind === "reply";
    hasJustSaved = event.kind === "shell" && savesNotes(event);
    if (isSaveReport) continue;

    const [speaker, whole] = describeEvent(event, scope);
    const text = whole ? shortened(whole, event, next, log) : "";
    const isDraft = event.kind === "report" || (event.kind === "edit" && text.includes("\n"));
    for (const piece of piecesOf(text, limit - PASSAGE_OVERHEAD)) {
      const { size } = growing;
      if (size + piece.length + PASSAGE_OVERHEAD > limit || (speaker === "user" && size > limit * 0.85)) {
        yield growing.part;
        [growing, log] = [new GrowingPart(), new ToolLog()];
      }
      const approval = event.kind === "plan" && { isApproved: true };
      growing.add({ speaker, text: piece, time: event.time, ...approval }, isDraft);
    }
    noteProof(growing.part, event, scope.root);
  }
  if (growing.part.passages.length > 0) yield growing.part;
}
