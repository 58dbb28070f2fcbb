import { plural } from "../../core/text.js";
import { hasUnfinishedForgetting } from "../../forget/progress.js";
import { listTombstoneIds, readTombstones, tombstonePath } from "../../vault/tombstones.js";
import { type Check, type Finding, ok } from "./finding.js";

export const checkForgetting: Check = (context) => {
  const ids = listTombstoneIds(context.vault);
  if (ids.length === 0) return [];
  const readable = new Set(readTombstones(context.vault, ids).map(({ id }) => id));
  const findings: Finding[] = ids
    .filter((id) => !readable.has(id))
    .map((id) => ({
      level: "problem",
      detail: `${tombstonePath(id)} is damaged, so what it names can come back`,
      mend: "Take it from the vault's git history.",
    }));
  if (hasUnfinishedForgetting(context))
    findings.push({ level: "problem", detail: "A forget is not finished here", mend: "Run `memento work`." });
  return findings.length > 0 ? findings : ok(`${plural(ids.length, "tombstone")}, all carried out`);
};
