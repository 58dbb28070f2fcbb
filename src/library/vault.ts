import { isAbsolute } from "node:path";
import * as z from "zod";
import type { Context } from "../config/context.js";
import { whyOff } from "../config/off-switches.js";
import { saveOne } from "../notes/save-one.js";
import { searchFilterFor } from "../notes/selection.js";
import { injected } from "../recall/answer.js";
import { buildBriefing } from "../recall/briefing.js";
import { openFinder } from "../recall/finder.js";
import { frame } from "../recall/frame.js";
import { promptRequestFor } from "../recall/notes-for-prompt.js";
import { findPlace, type Place } from "../recall/place.js";
import { withTopic } from "../recall/with-topic.js";
import { requireFolder, withFreshIndexes } from "../search/fresh-index.js";
import { ensureVault } from "../vault/create.js";
import { slugify } from "../vault/file-name.js";
import { idOf } from "../vault/paths.js";
import { MemoryFolder } from "./memory-folder.js";
import { memoryHandlers } from "./memory-tool.js";
import type { Vault } from "./types.js";
import { validateInput } from "./validate-input.js";

const text = z.string().optional();
const searchCall = z.strictObject({
  query: z.string(),
  limit: z.int().min(1).default(10),
  tags: z.array(z.string()).optional(),
  folder: text,
  type: text,
  project: text,
  source: text,
  since: text,
});

function placeOf(context: Context, project: string | undefined): Place {
  if (project && isAbsolute(project)) return findPlace(context, project);
  const name = project ? slugify(project, "misc") : "";
  return {
    name,
    project: name,
    root: context.vault,
    isProject: name !== "",
    holdsNew: context.settings.hold_for_review,
  };
}

export async function vaultOver(context: Context, project: string | undefined): Promise<Vault> {
  // A program's first run needs no install before it.
  await ensureVault(context);
  requireFolder(context);
  const checkout = project && isAbsolute(project) ? project : undefined;
  const isOff = (): boolean => whyOff(context, checkout) !== undefined;
  return {
    path: context.vault,

    async search(words, options) {
      const { query, limit, ...selection } = validateInput(searchCall, { ...options, query: words });
      const filter = searchFilterFor(
        context,
        selection.project === "." ? { ...selection, project: project ?? process.cwd() } : selection,
      );
      const viewpoint = { settings: context.settings, project: placeOf(context, project).project, now: Date.now() };
      return withFreshIndexes(context, "search", async (indexedVaults) =>
        (await openFinder(context, indexedVaults)).search(query, { ...viewpoint, limit, filter }),
      );
    },

    async recall(words) {
      const { prompt } = validateInput(z.object({ prompt: z.string() }), { prompt: words });
      if (isOff()) return { text: "", notes: [] };
      const asked = { prompt, place: placeOf(context, project), seen: new Set<string>(), now: Date.now() };
      const answer = await withFreshIndexes(context, "recall", async (indexedVaults) => {
        const request = promptRequestFor(indexedVaults, asked);
        const finder = await openFinder(context, indexedVaults);
        return withTopic(context, indexedVaults, request, await finder.recall(request));
      });
      const notes = injected(answer).map(({ note: { path, title }, vault }) => ({
        id: idOf(path),
        path,
        title,
        vault,
      }));
      return { text: answer.text, notes };
    },

    async save(draft) {
      const place = checkout ? { folder: checkout } : { folder: context.vault, project: project || null };
      // The calling program answers for its own drafts.
      return saveOne(context, draft, { ...place, source: "library", isPersonsRule: () => true, mayAmend: () => true });
    },

    async systemPrompt() {
      if (isOff()) return "";
      const place = placeOf(context, project);
      const { body } = await withFreshIndexes(context, "recall", (indexedVaults) =>
        buildBriefing(context, indexedVaults, place, Date.now()),
      );
      return body && frame(context.vault, body);
    },

    memoryHandlers: (folder = "agent-memory") => memoryHandlers(new MemoryFolder(context, folder)),
  };
}
