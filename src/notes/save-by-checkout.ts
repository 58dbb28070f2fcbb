import { relative, resolve } from "node:path";
import type { Context } from "../config/context.js";
import { isInside, realPath } from "../core/files.js";
import type { DatedDraft } from "../vault/draft.js";
import { type Origin, type SavedNote, saveNotes } from "./save-notes.js";

/**
 * Each note is saved under the one of the project's `checkouts` that holds most of its files, or else under the first.
 * The notes come back in the order of their drafts, unless one was forgotten.
 */
export async function saveInCheckouts(context: Context, drafts: DatedDraft[], origin: Origin): Promise<SavedNote[]> {
  const { root = "", checkouts } = origin.project ?? {};
  if (!checkouts?.length) return saveNotes(context, drafts, origin);
  const innermostFirst = checkouts.toSorted((a, b) => b.project.root.length - a.project.root.length);
  const runs: { home: (typeof checkouts)[number]; drafts: DatedDraft[] }[] = [];
  for (const draft of drafts) {
    const files = (draft.files ?? []).map((file) => realPath(resolve(root, file)));
    const homes = files.map((file) => innermostFirst.find(({ project }) => isInside(realPath(project.root), file)));
    const share = (checkout: unknown): number => homes.filter((home) => home === checkout).length;
    const home = checkouts.reduce((best, checkout) => (share(checkout) > share(best) ? checkout : best));
    if (runs.at(-1)?.home !== home) runs.push({ home, drafts: [] });
    const top = realPath(home.project.root);
    const prefix = `${relative(realPath(root), top)}/`;
    runs.at(-1)?.drafts.push({
      ...draft,
      files: files.map((file) => relative(top, file)),
      on_edit: draft.on_edit?.map((glob) => (glob.startsWith(prefix) ? glob.slice(prefix.length) : glob)),
    });
  }
  const saved: SavedNote[] = [];
  for (const { home, drafts: run } of runs)
    saved.push(...(await saveNotes(context, run, { ...origin, project: home.project, branch: home.branch })));
  return saved;
}
