import { dirname, relative, resolve } from "node:path";
import { isExcluded } from "../../config/off-switches.js";
import { isInside, realPath } from "../../core/files.js";
import { fingerprint, uniqueName } from "../../core/fingerprint.js";
import { findRepository } from "../../core/repository.js";
import { noteCheckouts } from "../../queue/session-checkouts.js";
import { type Answer, injected, silence } from "../answer.js";
import { audit } from "../audit-log.js";
import { isGeneratedOrConfig } from "../file-kinds.js";
import { nameOf } from "../frame.js";
import { answerFromIndex, fileLimits, memoryOf, type RecallCall } from "../hook-call.js";
import { recallForFile } from "../notes-for-file.js";
import { recordSessionEvent, whyLimited } from "../session-memory.js";
import { type ActionKind, type ActionNote, recallForAction } from "./notes-for-action.js";

/** An action is a tool call that recall watches. */
export interface Action {
  kind: ActionKind;
  /** This is the command, or the failure's text. */
  text?: string;
  file?: string;
}

function answerRead(call: RecallCall, file: string, root: string): Answer<ActionNote> {
  const { context, sessionId, agentId, now } = call;
  const path = relative(root, file);
  if (isGeneratedOrConfig(path)) return silence("ignored-file");

  const memory = memoryOf(call);
  const { seen, topic } = memory;
  const limited = whyLimited(memory, fileLimits(context), now);
  if (limited || memory.files.has(fingerprint(file))) return silence(limited ?? "cached");
  const answer = answerFromIndex(call, (indexedVaults) => {
    const place = call.placeOf(root);
    return topic.length > 0
      ? recallForAction(context, indexedVaults, { kind: "read", subject: path, place, topic, seen, now })
      : recallForFile(context, indexedVaults, { path, place, seen, now });
  });
  if (["no-vault", "no-index", "changed"].includes(answer.reason)) return answer;

  const claim = answer.text ? uniqueName(now) : undefined;
  const names = injected(answer).map(nameOf);
  recordSessionEvent(context.folders, sessionId, {
    event: "file",
    file: fingerprint(file),
    agent: agentId,
    names,
    at: now,
    claim,
  });
  // Reads come in parallel, and another's claim may have been written first.
  return claim && sessionId && !memoryOf(call).claims.includes(claim) ? silence("cooldown") : answer;
}

function answerTriggers(call: RecallCall, kind: ActionKind, subject: string, folder: string): Answer<ActionNote> {
  const { context, sessionId, agentId, now } = call;
  const { seen, topic } = memoryOf(call);
  const answer = answerFromIndex(call, (indexedVaults) =>
    recallForAction(context, indexedVaults, { kind, subject, place: call.placeOf(folder), topic, seen, now }),
  );
  if (!answer.text || !sessionId) return answer;
  const claim = uniqueName(now);
  const names = injected(answer).map(nameOf);
  recordSessionEvent(context.folders, sessionId, { event: "action", agent: agentId, names, claim });
  // A call that ran in parallel may have claimed one of the notes first.
  return memoryOf(call).actionClaims.has(claim) ? answer : silence("seen");
}

function answerFile(call: RecallCall, kind: ActionKind, file: string): Answer<ActionNote> {
  const { context } = call;
  if (isInside(realPath(context.vault), file)) return silence("in-vault");
  // The file may lie in another worktree than the one that the session began in, or in another project.
  const root = findRepository(dirname(file), context.folders.home)?.root ?? realPath(call.folder);
  if (!isInside(root, file)) return silence("outside-project");
  return kind === "read" ? answerRead(call, file, root) : answerTriggers(call, kind, relative(root, file), root);
}

/** The text to add to the tool's result is empty when recall stays silent. */
export function onAction(call: RecallCall, { kind, text = "", file: given }: Action): Answer {
  const { context, sessionId, folder } = call;
  const file = given && resolve(folder, given);
  // The worker must know which project a worktree belonged to, even if it is gone by then.
  if (file) noteCheckouts(context.folders, sessionId, [dirname(file)]);
  if (!context.settings.tool_context || (file && isExcluded(context, file))) return silence("switched-off");
  const isOnFile = file && kind !== "error";
  const answer = isOnFile ? answerFile(call, kind, realPath(file)) : answerTriggers(call, kind, text, folder);
  // A command or its output may quote anything, even an excluded folder, so the log gets only the trigger that matched.
  const trigger = answer.considered[0]?.trigger;
  const subject = isOnFile ? (isInside(folder, file) ? relative(folder, file) : file) : trigger;
  const about = kind === "read" ? subject : [kind, subject].filter(Boolean).join(": ");
  audit(context.folders, { hook: "tool", session: sessionId, about }, answer);
  return answer;
}
