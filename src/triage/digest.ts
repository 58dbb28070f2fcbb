import type { DigestPart } from "../agents/digest-part.js";
import { piecesOf } from "../core/text.js";
import { describeEvent, repositoryPath, type Scope } from "./describe-event.js";
import { hasFailed, isCommit, isTestRun, savesNotes } from "./shell-commands.js";
import type { SessionEvent } from "./transcript/events.js";

/** The tags around each passage take this many characters. */
const PASSAGE_OVERHEAD = 26;

/** Events are streamed into redacted parts of a bounded size. A part ends before a prompt where it can. */
export function* buildDigest(events: Iterable<SessionEvent>, scope: Scope): Generator<DigestPart> {
  const limit = scope.settings.digest_part_chars;
  const emptyPart = (): DigestPart => ({ passages: [], files: [], testsPass: false, committed: false });
  let part = emptyPart();
  let size = 0;
  let hasJustSaved = false;
  for (const event of events) {
    // The reply that follows a save only lists the notes.
    const isSaveReport = hasJustSaved && event.kind === "reply";
    hasJustSaved = event.kind === "shell" && savesNotes(event);
    if (isSaveReport) continue;

    const [speaker, text = ""] = describeEvent(event, scope);
    for (const piece of piecesOf(text, limit - PASSAGE_OVERHEAD)) {
      if (speaker === "tool" && part.passages.at(-1)?.text === piece) continue;
      const cost = piece.length + PASSAGE_OVERHEAD;
      if (size + cost > limit || (speaker === "user" && size > limit * 0.85)) {
        yield part;
        [part, size] = [emptyPart(), 0];
      }
      part.passages.push({
        speaker,
        text: piece,
        time: event.time,
        ...(event.kind === "plan" && { isApproved: true }),
      });
      size += cost;
    }
    const file =
      (event.kind === "edit" || event.kind === "read") && !event.failed && repositoryPath(event.path, scope.root);
    if (file && !part.files.includes(file)) part.files.push(file);
    // Tests prove nothing about code that changed after them.
    if (event.kind === "edit" && !event.failed && !/\.(?:md|txt|rst)$/i.test(event.path)) part.testsPass = false;
    if (event.kind === "shell" && !event.byPerson) {
      if (isTestRun(event)) part.testsPass = !hasFailed(event);
      part.committed ||= isCommit(event) && !event.failed;
    }
  }
  if (part.passages.length > 0) yield part;
}
