import type { Context } from "../../config/context.js";
import { shortenPath } from "../../config/folders.js";
import { isInside } from "../../core/files.js";
import type { Database } from "../../core/sqlite.js";
import { oneLine, plural } from "../../core/text.js";
import { vaultContexts } from "../../search/indexed-vaults.js";
import { type WithheldReason, withholding } from "../../search/withheld.js";
import { listNotePaths, listOutwardLinks } from "../../vault/paths.js";
import { type Finding, ok } from "./finding.js";

/* These checks list what lies in the vault and is not recalled, which a person could otherwise only guess at. */

const LISTED_FILES = 20;

/** Each of the first details gets a line, and the advice goes below the last. */
export function listed(details: string[], mend: string): Finding[] {
  const lines = details.slice(0, LISTED_FILES).map(oneLine);
  if (details.length > LISTED_FILES) lines.push(`and ${details.length - LISTED_FILES} more`);
  return lines.map((detail, at) => ({ level: "note", detail, mend: at === lines.length - 1 ? mend : undefined }));
}

export function withheldFiles(context: Context, database: Database): Finding[] {
  const whyWithheld = withholding(context);
  const files = database
    .all<{ path: string }>("SELECT path FROM notes WHERE role = 'withheld' ORDER BY path")
    .map(({ path }) => ({ path, reason: whyWithheld(path) }));
  const pathsFor = (...reasons: WithheldReason[]): string[] =>
    files.flatMap(({ path, reason }) => (reason && reasons.includes(reason) ? path : []));
  const hidden = pathsFor("excluded", "template").length;
  return [
    ...(hidden > 0 ? ok(`${plural(hidden, "file")} not recalled: excluded in your editor, or a template`) : []),
    ...listed(
      pathsFor("sync-copy").map((path) => `${path} looks like a sync tool's conflict copy, and is not recalled`),
      "Move what you need into the original and `memento trash` the copy, or rename it if it is a note of its own.",
    ),
  ];
}

/** Obsidian follows such links. Memento does not, so that no write or commit can land outside the vault. */
export function unfollowedLinks(context: Context): Finding[] {
  const searched = vaultContexts(context, "search").slice(1);
  const links = listOutwardLinks(context.vault).filter(
    ({ path, target }) =>
      !searched.some(({ vault }) => isInside(vault, target)) &&
      (/\.md$/i.test(path) || listNotePaths(target).length > 0),
  );
  return listed(
    links.map(
      ({ path, target }) => `${path} is a link to ${shortenPath(target, context.folders.home)}, which is not read`,
    ),
    "To search a linked folder, add its real path to `extra_vaults`; with `recall: true` it is recalled too.",
  );
}
