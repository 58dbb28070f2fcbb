import { mayRead } from "../../checkout/readable.js";
import { statOf } from "../../core/files.js";
import { logActivity } from "../../queue/activity-log.js";
import { withWorkersIndex } from "../../search/fresh-index.js";
import { commitPending } from "../../vault/commit.js";
import { runTask, type TaskContext } from "./task.js";

/** The notes of the projects just worked on are checked against their code. */
export async function verifyNotes({ context, resources, projects }: TaskContext): Promise<void> {
  const present = projects.filter(({ root }) => mayRead(context, root));
  if (!context.settings.verify_after_capture || present.length === 0 || !statOf(context.vault)) return;
  const { notesByProject } = await import("../../verify/projects.js");
  const { verifyProject } = await import("../../verify/verify-project.js");
  const notes = await notesByProject(context, withWorkersIndex);
  for (const project of present) {
    await runTask(context, `verifying ${project.name}`, async () => {
      const paths = notes.get(project.name.toLowerCase()) ?? [];
      const reports = await verifyProject(context, project, paths, { ifChanged: true });
      const touched = reports.filter(
        ({ state, change, renamed, not_on, merged }) =>
          state === "doubtful" || change || not_on || merged || renamed.length > 0,
      );
      if (touched.length === 0) return;
      resources.index(context).update(touched.map(({ path }) => path));
      await commitPending(context);
      const count = (what: string): number => reports.filter(({ change }) => change === what).length;
      const [marked, cleared] = [count("marked"), count("cleared")];
      if (marked + cleared > 0) logActivity(context.folders, "verified", { project: project.name, marked, cleared });
    });
  }
}
