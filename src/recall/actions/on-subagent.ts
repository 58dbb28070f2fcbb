import { hasVault } from "../../vault/presence.js";
import { type Answer, silence } from "../answer.js";
import { audit } from "../audit-log.js";
import { buildRules } from "../briefing.js";
import { frame } from "../frame.js";
import type { RecallCall } from "../hook-call.js";

function answerSubagent({ context, indexedVaults, folder, placeOf }: RecallCall): Answer {
  if (!hasVault(context)) return silence("no-vault");
  const place = placeOf(folder);
  const { body, considered } =
    indexedVaults.use(context, (open) => buildRules(context, open, place)).result ?? buildRules(context, [], place);
  return { text: body && frame(context.vault, body), reason: body ? "rules" : "no-match", considered };
}

/** A subagent sees nothing of the session's briefing, so it is given the standing rules. The text may be empty. */
export function onSubagent(call: RecallCall): string {
  const { context, sessionId } = call;
  if (!context.settings.session_briefing) return "";
  const answer = answerSubagent(call);
  audit(context.folders, { hook: "session-start", session: sessionId, about: "subagent" }, answer);
  return answer.text;
}
