import { countJobs, listJobs } from "../../queue/jobs.js";
import { roleOf } from "../../search/note-role.js";
import { isMementoVault } from "../../vault/identity.js";
import { listNotePaths } from "../../vault/paths.js";
import { hasVault } from "../../vault/presence.js";
import { whyOffHere } from "../access.js";
import { jsonResult, READS, type ToolSet } from "../tool.js";

export const addStatusTool: ToolSet = (server, loadContext) => {
  server.registerTool(
    "memento_status",
    {
      description: "Where the vault is, how much it holds, and whether capture is switched off or has jobs waiting.",
      inputSchema: {},
      annotations: READS,
    },
    () =>
      jsonResult(async () => {
        const context = await loadContext();
        const paths = listNotePaths(context.vault);
        const isOurs = isMementoVault(context);
        const countIn = (folder: string): number => paths.filter((path) => path.startsWith(folder)).length;
        return {
          vault_path: context.vault,
          vault_exists: hasVault(context),
          note_count: paths.filter((path) => roleOf(path, undefined, isOurs) === "note").length,
          project_count: countIn("projects/"),
          fleeting_count: countIn("fleeting/"),
          queue: countJobs(listJobs(context.folders)),
          off: whyOffHere(context) ?? null,
        };
      }),
  );
};
