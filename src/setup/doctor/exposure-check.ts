import type { Context } from "../../config/context.js";
import { withReadableDatabase } from "../../config/read-only-home.js";
import { indexPath, openForReading } from "../../search/index-file.js";
import { remoteOfVault } from "../../sync/status.js";
import { describePlaces, HOW_TO_SHARE } from "../../vault/existing-notes.js";
import { heldBackIn, holdOf, isInOwnPlace } from "../../vault/held-back.js";
import { isMementoVault } from "../../vault/identity.js";
import { listNotePaths } from "../../vault/paths.js";
import { SNAPSHOT_PATH } from "../../vault/snapshot-facts.js";
import type { Check, Finding } from "./finding.js";

const HOW_TO_HOLD =
  'To hold back what lies outside Memento\'s own folders, run `memento config set share_existing "[]"`.';

/** Every note that Memento writes has a `source`. A missing or damaged index has a finding of its own. */
function notesWithoutSource(context: Context): Set<string> {
  try {
    const index = withReadableDatabase(context, indexPath(context), openForReading);
    const rows = index?.all<{ path: string }>("SELECT path FROM notes WHERE source IS NULL AND role != 'structure'");
    index?.close();
    return new Set(rows?.map(({ path }) => path));
  } catch {
    return new Set();
  }
}

async function exposure(context: Context, paths: string[]): Promise<Finding> {
  const remote = await remoteOfVault(context);
  const pushed = remote ? `pushed to ${remote.url}` : "pushed, if you sync";
  const detail = `${describePlaces(paths)} of your own can be injected, sent to a model and ${pushed}`;
  const isUnasked = !holdOf(context) && !paths.every(isInOwnPlace);
  return isUnasked ? { level: "note", detail, mend: HOW_TO_HOLD } : { level: "ok", detail };
}

/** The check says which of the notes that Memento did not write can leave the vault, and which are held back. */
export const checkExposure: Check = async (context) => {
  if (!isMementoVault(context)) return [];
  const paths = listNotePaths(context.vault);
  const [isHeld, unsourced] = [heldBackIn(context), notesWithoutSource(context)];
  const held = paths.filter(isHeld);
  const open = paths.filter((path) => (!isInOwnPlace(path) || unsourced.has(path)) && !isHeld(path));
  const findings = open.length > 0 ? [await exposure(context, open)] : [];
  if (held.length > 0) {
    const detail = `${describePlaces(held)} held back: searched, but not injected, sent to a model or pushed`;
    findings.push({ level: "note", detail, mend: HOW_TO_SHARE });
  }
  if (held.includes(SNAPSHOT_PATH) && context.settings.snapshot_enabled) {
    findings.push({
      level: "note",
      detail: `${SNAPSHOT_PATH} is a file of yours and held back, so no session is given the facts in it`,
      mend: "Rename yours, or add it to share_existing.",
    });
  }
  return findings;
};
