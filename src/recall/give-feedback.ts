import { type Context, isRunByAgent } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { redact } from "../core/redact/redact.js";
import { oneLine, shellWord } from "../core/text.js";
import { localDay } from "../core/time.js";
import { refuseSymlink } from "../notes/chosen-path.js";
import { type Edited, editVault } from "../notes/edit.js";
import { findNote, vaultHolding } from "../notes/open-note.js";
import { isServerAddress } from "../postgres/settings.js";
import { safeSessionId } from "../queue/session-marks.js";
import { roleOf } from "../search/note-role.js";
import { markNote } from "../vault/beliefs.js";
import { type Feedback, isUsersMark, saysWrong, VERDICTS } from "../vault/feedback.js";
import { withFeedback } from "../vault/feedback-edits.js";
import { hasValidFrontmatter } from "../vault/frontmatter.js";
import { isMementoVault } from "../vault/identity.js";
import { readNote, readNoteText } from "../vault/note.js";
import { idOf } from "../vault/paths.js";
import { asInlineText } from "../vault/plain-text.js";
import { readAudit } from "./audit-log.js";
import { AT_START } from "./situation.js";

const REASON_CHARS = 500;

export interface FeedbackResult extends Edited, Pick<Feedback, "verdict" | "by"> {
  title: string;
  situation: string | null;
  /** This sentence says what recall does with the note from now on. */
  effect: string;
}

function refuse(cause: string, hint: string): never {
  throw new MementoError("bad-input", cause, hint);
}

/** The caller's own session comes first, since another may have been given the note for another reason. */
function lastGiven({ folders, env }: Context, path: string): Pick<Feedback, "session" | "situation"> {
  const shownPath = redact(path);
  const occasions = readAudit(folders).flatMap(({ session, notes }) =>
    notes.flatMap(({ path, verdict, situation }) =>
      path === shownPath && verdict === "injected" ? { session, situation } : [],
    ),
  );
  return occasions.findLast(({ session }) => session === env.CLAUDE_CODE_SESSION_ID) ?? occasions.at(-1) ?? {};
}

function describeSituation(situation: string): string {
  const [kind, ...words] = situation.split(" ");
  const subject = words.join(" ");
  if (kind === "prompt") return subject ? `at prompts that match it only on: ${subject}` : "at prompts like that one";
  if (kind === "read" || kind === "edit") return `when ${subject} is ${kind === "read" ? "read" : "edited"}`;
  return kind === AT_START ? "at the start of a session" : `at the ${kind} "${subject}"`;
}

function effectOf({ verdict, situation, by }: Feedback, path: string, wasWrong: boolean, doubts: string[]): string {
  if (by === "agent" && doubts.some(isUsersMark))
    return "The user marked it wrong, so it stays out of recall until they keep it.";
  const keep = `memento review ${shellWord(idOf(path))} --keep`;
  if (verdict === "wrong") return `It is out of recall, and waits in review. To undo: ${keep}`;
  if (doubts.some(saysWrong)) return `It is still marked wrong, and out of recall until: ${keep}`;
  if (verdict === "helpful") return `It is ${wasWrong ? "no longer marked wrong, and " : ""}likelier to be recalled.`;
  return situation
    ? `It stays quiet ${describeSituation(situation)}.`
    : "The log does not show where it was recalled, so it needs a closer match at every prompt.";
}

async function findOwnNote(context: Context, name: string): Promise<string> {
  if (isServerAddress(name) || vaultHolding(context, name).vault !== context.vault)
    refuse("That note is in another vault", "Feedback is kept in the note, so its owner must give it.");
  const path = await findNote(context, name);
  if (roleOf(path, undefined, isMementoVault(context)) !== "note")
    refuse(`${oneLine(path)} is not a note that recall chooses`, "Edit the file itself.");
  refuseSymlink(context.vault, path);
  hasValidFrontmatter(readNoteText(context.vault, path));
  return path;
}

/** The verdict is written into the note and committed, and the index that hooks read has it on return. */
export async function giveFeedback(context: Context, name: string, typed: string, why = ""): Promise<FeedbackResult> {
  const verdict = VERDICTS.find((known) => known === typed.toLowerCase());
  if (!verdict)
    refuse(`"${oneLine(typed).slice(0, 40)}" is not a verdict`, "Name the note, then wrong, noise or helpful.");
  if (why.length > REASON_CHARS)
    refuse(`The reason is longer than ${REASON_CHARS} characters`, "Give a sentence or two.");
  const path = await findOwnNote(context, name);
  const before = readNote(context.vault, path);
  const by = isRunByAgent(context) ? "agent" : "user";
  const given = context.vault === context.ownVault ? lastGiven(context, path) : {};
  // Noise waits for no review, so an agent could silence the user's rule unseen.
  if (verdict === "noise" && by === "agent" && before.triggers.always && given.situation === AT_START)
    refuse("That note is one of the user's standing rules", "If they no longer want it, mark it wrong.");

  const now = new Date();
  const session = context.env.CLAUDE_CODE_SESSION_ID || given.session;
  const feedback: Feedback = {
    day: localDay(now.getTime()),
    verdict,
    by,
    session: session && safeSessionId(session),
    situation: verdict === "wrong" ? undefined : given.situation && redact(given.situation),
    reason: asInlineText(oneLine(redact(why))) || undefined,
  };
  const { commitProblem } = await editVault(context, (writer) => {
    writer.describe(`Mark ${idOf(path)} as ${verdict}`);
    markNote(writer, path, (text) => withFeedback(text, feedback, now));
    return {};
  });
  const after = readNote(context.vault, path);
  if (!after.feedback.some((other) => other.verdict === verdict && other.day === feedback.day))
    refuse(`${oneLine(path)} cannot be changed without harm to its text`, "Save it as UTF-8, and try again.");
  return {
    path,
    title: redact(after.title),
    verdict,
    by,
    situation: feedback.situation ?? null,
    effect: effectOf(feedback, path, before.doubts.some(saysWrong), after.doubts),
    redacted: redact(why) !== why,
    commitProblem,
  };
}
