import { renamedBranches } from "../../checkout/renamed-branches.js";
import { statOf } from "../../core/files.js";
import { redact } from "../../core/redact/redact.js";
import { joinLists } from "../../notes/left-open.js";
import { markNote } from "../../vault/beliefs.js";
import { isTrunk } from "../../vault/branch-names.js";
import { commitPending } from "../../vault/commit.js";
import { readOpenItems, titleOfList, withItems } from "../../vault/open-items.js";
import { setProperties } from "../../vault/set-properties.js";
import { writeVault } from "../../vault/writer.js";
import type { TaskContext } from "./task.js";

/** Notes and open work follow a branch to its new name, or later tasks would take it for deleted. */
export async function followRenamedBranches({ context, resources, projects }: TaskContext): Promise<void> {
  if (projects.length === 0 || !statOf(context.vault)) return;
  const index = resources.index(context);
  for (const project of projects) {
    for (const { from, to, until } of renamedBranches(context, project)) {
      // What was learned on the trunk stays the trunk's when a clone's copy of it becomes a branch.
      const paths = isTrunk(from) && !isTrunk(to) ? [] : index.pathsOfBranch(project.name, redact(from), until);
      if (paths.length === 0) continue;
      const branch = redact(to);
      const work = index.openWork(project.name).filter((row) => row.branch === branch || paths.includes(row.path));
      const lists = work.map(({ path }) => path);
      const moved = (text: string): string => {
        const items = readOpenItems(text);
        if (!items) return setProperties(text, { branch });
        return withItems(setProperties(text, { branch, title: titleOfList(project.name, branch) }), items);
      };
      await writeVault(context, (writer) => {
        writer.describe(`Follow a renamed branch of ${project.name}`);
        for (const path of paths) markNote(writer, path, moved);
        joinLists(writer, lists);
      });
      index.update([...paths, ...lists]);
      await commitPending(context);
    }
  }
}
