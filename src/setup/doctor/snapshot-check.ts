import { plural } from "../../core/text.js";
import { linesFor, SNAPSHOT_CHARS, shownLines, textOfLines } from "../../recall/snapshot.js";
import { isMementoVault } from "../../vault/identity.js";
import { readSnapshotFile, SNAPSHOT_PATH } from "../../vault/snapshot-facts.js";
import { type Check, type Finding, ok } from "./finding.js";

const figure = (count: number): string => count.toLocaleString("en-US");

export const checkSnapshot: Check = (context) => {
  const { vault, settings } = context;
  if (!isMementoVault(context)) return [];
  const lines = shownLines(vault, readSnapshotFile(vault));
  const written = lines.filter((line) => !line.isOurs);
  const overflow = (project?: string): Finding[] => {
    const { length } = textOfLines(linesFor(written, project));
    if (length <= SNAPSHOT_CHARS) return [];
    const whose = `your own lines in ${SNAPSHOT_PATH}${project ? ` for ${project}` : ""}`;
    return [
      {
        level: "note",
        detail: `${whose} overflow it: they take ${figure(length)} characters, and a session is given the first ${figure(SNAPSHOT_CHARS)}`,
        mend: "Shorten them, move some into notes, or put a project's under `## Project: NAME`.",
      },
    ];
  };
  const general = overflow();
  const projects = new Set(written.flatMap((line) => line.project?.toLowerCase() ?? []));
  const findings = general.length > 0 ? general : [...projects].flatMap(overflow);
  if (findings.length > 0) return findings;
  const facts = lines.filter((line) => !line.isHeading);
  const adding = settings.snapshot_enabled ? "" : "; snapshot_enabled is off";
  return ok(`${plural(facts.length, "line")}, ${facts.filter((line) => line.isOurs).length} from sessions${adding}`);
};
