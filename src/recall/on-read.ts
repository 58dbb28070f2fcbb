import { dirname, relative, resolve } from "node:path";
import { isExcluded } from "../config/off-switches.js";
import { isInside, realPath } from "../core/files.js";
import { fingerprint, uniqueName } from "../core/fingerprint.js";
import { findRepository } from "../core/repository.js";
import { noteCheckouts } from "../queue/session-checkouts.js";
import { type Answer, injected, silence } from "./answer.js";
import { audit } from "./audit-log.js";
import { isGeneratedOrConfig } from "./file-kinds.js";
import { nameOf } from "./frame.js";
import { answerFromIndex, fileLimits, memoryOf, type RecallCall } from "./hook-call.js";
import { recallForFile } from "./notes-for-file.js";
import { findPlace } from "./place.js";
import { recordSessionEvent, whyLimited } from "./session-memory.js";

function answerRead(call: RecallCall, file: string): Answer {
  const { context, sessionId, agentId, now } = call;
  if (isInside(realPath(context.vault), file)) return silence("in-vault");
  // The file may lie in another worktree than the one that the session began in, or in another project.
  const launched = realPath(call.folder);
  const root = findRepository(dirname(file), context.folders.home)?.root ?? launched;
  if (!isInside(root, file)) return silence("outside-project");
  const path = relative(root, file);
  if (isGeneratedOrConfig(path)) return silence("ignored-file");

  const memory = memoryOf(call);
  const limited = whyLimited(memory, fileLimits(context), now);
  if (limited || memory.files.has(fingerprint(file))) return silence(limited ?? "cached");
  const answer = answerFromIndex(call, (indexedVaults) =>
    recallForFile(context, indexedVaults, { path, place: findPlace(context, root), seen: memory.seen, now }),
  );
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

/** The text to add to the agent's file read is empty when recall stays silent. */
export function onRead(call: RecallCall, filePath: string): string {
  const { context, sessionId, folder } = call;
  const file = resolve(folder, filePath);
  // The worker must know which project a worktree belonged to, even if it is gone by then.
  noteCheckouts(context.folders, sessionId, [dirname(file)]);
  if (!context.settings.tool_context || isExcluded(context, file)) return "";
  const answer = answerRead(call, realPath(file));
  audit(
    context.folders,
    { hook: "tool", session: sessionId, about: isInside(folder, file) ? relative(folder, file) : file },
    answer,
  );
  return answer.text;
}
