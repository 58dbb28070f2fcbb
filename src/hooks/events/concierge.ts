import { writeFileSync } from "node:fs";
import { isObject } from "../../core/files.js";
import { onlyReadsVault } from "../concierge-gate.js";
import { field, readPayload } from "../payload.js";

/*
 * Only agents/concierge.md names this hook. An agent's `tools` can grant all of Bash or none, so the hook narrows it.
 */

const REFUSAL =
  "The concierge runs only `memento search`, `ls`, `cat` and `why`: one at a time, with no pipe, variable or --dir.";

readPayload()
  .catch(() => undefined)
  .then((payload) => {
    const command = isObject(payload?.tool_input) ? field(payload.tool_input, "command") : undefined;
    const decision = onlyReadsVault(command ?? "")
      ? { permissionDecision: "allow" }
      : { permissionDecision: "deny", permissionDecisionReason: REFUSAL };
    writeFileSync(1, `${JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } })}\n`);
  })
  .finally(() => process.exit(0));
