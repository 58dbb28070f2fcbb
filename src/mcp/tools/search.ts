import { join } from "node:path";
import * as z from "zod";
import { searchFilterFor } from "../../notes/selection.js";
import { openQmd } from "../../qmd/open.js";
import { findPlace } from "../../recall/place.js";
import { withFreshIndexes } from "../../search/fresh-index.js";
import { forReading } from "../access.js";
import { notesResult, READS, type ToolSet, workingFolder } from "../tool.js";
import { warmSearch } from "../warm/warm-search.js";

export const addSearchTool: ToolSet = (server, loadContext) => {
  server.registerTool(
    "memento_search",
    {
      description:
        "Search the user's notes from earlier sessions: decisions, fixes and discoveries. Use it before deciding or debugging something that may have come up before. Gives short results, best first; read one with memento_get.",
      inputSchema: {
        query: z.string().describe("Words, a question, an error message or an identifier"),
        limit: z.int().min(1).max(50).default(5),
        cwd: z.string().optional().describe("The working directory, whose project's notes rank first"),
        archived: z.boolean().optional().describe("Search the retired notes in the archive instead"),
      },
      annotations: READS,
    },
    ({ query, limit, cwd, archived }) =>
      notesResult(loadContext, async () => {
        const context = forReading(await loadContext(), cwd);
        const { project } = findPlace(context, workingFolder(context, cwd));
        const filter = searchFilterFor(context, { archived, forModel: true });
        const options = { settings: context.settings, project, now: Date.now(), limit, filter };
        const results = await withFreshIndexes(context, "search", async (indexedVaults) => {
          const addQmd = await openQmd(context, indexedVaults, console.error);
          return addQmd(await warmSearch(context, indexedVaults, query, options), query, options);
        });
        return results.map(({ path, title, score, preview, vault, not_on, warning }) => ({
          // The other tools open a note of another vault by its absolute path.
          path: vault ? join(vault, path) : path,
          title,
          score,
          snippet: preview,
          warning,
          not_on,
          vault,
        }));
      }),
  );
};
