import { fingerprint } from "../core/fingerprint.js";
import { localDay, WEEKDAYS } from "../core/time.js";
import { isUnchanged } from "../search/changes.js";
import { hasVault } from "../vault/presence.js";
import { type Answer, injected, silence } from "./answer.js";
import { audit } from "./audit-log.js";
import { type AutoMemory, recordAutoMemory } from "./auto-memory.js";
import { buildBriefing } from "./briefing.js";
import { frame, nameOf } from "./frame.js";
import { memoryOf, type RecallCall } from "./hook-call.js";
import { recordSessionEvent } from "./session-memory.js";

function answerStart(call: RecallCall, source: string | undefined, autoMemory: AutoMemory): Answer {
  const { context, sessionId, indexedVaults, folder, now } = call;
  const { folders, vault } = context;
  if (!hasVault(context)) return silence("no-vault");
  const dated = (body: string): string =>
    frame(vault, `Today is ${WEEKDAYS[new Date(now).getDay()]} ${localDay(now)}.\n\n${body}`);

  const { briefed } = memoryOf(call);
  // A resumed conversation still holds its briefing.
  if (briefed && source === "resume") return silence("seen");
  const place = call.placeOf(folder);
  const branch = place.branch && fingerprint(place.branch);
  if (
    briefed &&
    source !== "clear" &&
    briefed.branch === branch &&
    briefed.notes.every(([file, stamp]) => isUnchanged("", file, stamp))
  ) {
    recordSessionEvent(folders, sessionId, { ...briefed, event: "briefing" });
    return { text: dated(briefed.body), reason: "frozen", considered: [] };
  }

  const { body, considered } =
    indexedVaults.use(context, (open) => buildBriefing(context, open, place, now, autoMemory)).result ??
    buildBriefing(context, [], place, now, autoMemory);
  const rules = considered.filter(({ isRule, verdict }) => isRule && verdict !== "no-room" && verdict !== "changed");
  recordSessionEvent(folders, sessionId, { event: "rules", names: rules.map(nameOf) });
  if (body === "") return { ...silence("no-match"), considered };
  const answer = { text: dated(body), reason: "briefing", considered };
  const notes = injected(answer);
  recordSessionEvent(folders, sessionId, {
    event: "briefing",
    body,
    branch,
    names: notes.filter((entry) => !entry.isTitleOnly && !entry.isRule).map(nameOf),
    listed: notes.filter((entry) => entry.isTitleOnly).map(nameOf),
    notes: notes.map((entry) => [`${entry.vault ?? vault}/${entry.note.shownPath}`, entry.note.stamp]),
  });
  return answer;
}

/**
 * A session is briefed when it starts, resumes, or was cleared or compacted. The text is empty when there is nothing to
 * tell.
 */
export function onStart(call: RecallCall, source: string | undefined): string {
  const { context, sessionId } = call;
  if (source === "compact" || source === "clear")
    recordSessionEvent(context.folders, sessionId, { event: "compacted" });
  const autoMemory = recordAutoMemory(call);
  if (!context.settings.session_briefing) return "";
  const answer = answerStart(call, source, autoMemory);
  audit(context.folders, { hook: "session-start", session: sessionId, about: source }, answer);
  return answer.text;
}
