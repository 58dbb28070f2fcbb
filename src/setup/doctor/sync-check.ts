import { shellWord } from "../../core/text.js";
import { describeSync, readSyncStatus, readTeamSyncStatus, type SyncStatus } from "../../sync/status.js";
import type { Check, Finding } from "./finding.js";

function findingOf(status: SyncStatus, label: string, command: string): Finding {
  const detail = label + describeSync(status);
  if (status.problem)
    return { level: "problem", detail: `${detail}. ${status.problem}`, mend: `Then run \`${command}\`.` };
  return status.conflicts > 0 ? { level: "note", detail, mend: "Run `memento review`." } : { level: "ok", detail };
}

/** The check tells how the last sync went, and asks no remote. */
export const checkSync: Check = async (context) => {
  const status = await readSyncStatus(context);
  const findings = status.remote ? [findingOf(status, "", "memento sync")] : [];
  if (context.settings.auto_sync && !status.auto)
    findings.push({
      level: "note",
      detail: "auto_sync is on, but no remote is named",
      mend: "Run `memento sync --remote URL`.",
    });
  for (const team of await readTeamSyncStatus(context))
    findings.push(findingOf(team, `${team.name}: `, `memento sync --dir ${shellWord(team.vault)}`));
  return findings;
};
