import type { Context } from "../config/context.js";
import { realPath } from "../core/files.js";
import type { DatedDraft } from "../vault/draft.js";
import type { Project } from "../vault/project.js";
import { defines, hasName, isDistinctive, wordOf } from "./identifiers.js";
import { namesIn } from "./mentions.js";
import { projectPaths } from "./note-facts.js";
import { mayRead } from "./readable.js";
import { isTestOrDoc } from "./test-or-doc.js";
import { WorkingTree } from "./tree.js";

const MAX_TOUCHED = 200;
const MAX_FOUND = 5;
/** This matches an environment variable or a flag, which no file declares. */
const SETTING = /^[A-Z\d]+(?:_[A-Z\d]+)+$|-/;

/** A file counts if it is the only home of a name in the text. */
function homesOf(text: string, files: string[], tree: WorkingTree): string[] {
  const homes = namesIn(text).flatMap(({ name }) => {
    // Many files have a key called `status`, so a plain word counts only as a function.
    const sought = isDistinctive(name) ? name : `${wordOf(name)}()`;
    const having = (has: typeof defines): string[] => files.filter((file) => has(file, tree.read(file) ?? "", sought));
    const declaring = having(defines);
    const found = declaring.length === 0 && SETTING.test(name) ? having(hasName) : declaring;
    return found.length === 1 ? found : [];
  });
  return [...new Set(homes)].slice(0, MAX_FOUND);
}

/** A draft that names code but lists no file is given those of the session's files that declare what it names. */
export function withInferredFiles(
  context: Context,
  drafts: DatedDraft[],
  touched: string[],
  project: Project,
): DatedDraft[] {
  try {
    if (!mayRead(context, project.root)) return drafts;
    const tree = new WorkingTree(realPath(project.root));
    const files = projectPaths(touched.filter((file) => !isTestOrDoc(file))).slice(-MAX_TOUCHED);
    return drafts.map((draft) =>
      draft.files?.length ? draft : { ...draft, files: homesOf(`${draft.title}\n\n${draft.body}`, files, tree) },
    );
  } catch {
    // An unreadable file must not cause a note to be lost.
    return drafts;
  }
}
