import { resolve } from "node:path";
import type { Context } from "../../config/context.js";
import { shortenPath } from "../../config/folders.js";
import { MementoError } from "../../core/errors.js";
import { statOf } from "../../core/files.js";
import { problemText } from "../../core/problem-text.js";
import { findRepository } from "../../core/repository.js";
import { nearestSpelling } from "../../core/spelling.js";
import { oneLine, plural } from "../../core/text.js";
import { checkPatterns } from "../../inception/check-patterns.js";
import { refreshForHooks } from "../../notes/edit.js";
import { commitPending } from "../../vault/commit.js";
import { findProject, projectIndexPath } from "../../vault/project.js";
import { checkoutFinder, notesByProject } from "../../verify/projects.js";
import { type NoteReport, verifyProject } from "../../verify/verify-project.js";
import type { Invocation } from "../command.js";
import type { Output } from "../output.js";

interface Options {
  project?: string | true;
  dryRun?: boolean;
}

interface ProjectReport {
  project: string;
  /** This is null when no checkout is known on this machine. */
  checkout: string | null;
  notes: NoteReport[];
}

/** The result names the projects that were asked for, and the folder to look in first. */
function choose(context: Context, known: string[], typed: Options["project"]): { names: string[]; here: string } {
  const folder = context.env.CLAUDE_PROJECT_DIR || process.cwd();
  if (typed === undefined) return { names: known, here: folder };
  const isKnown = (name: string): boolean =>
    known.includes(name.toLowerCase()) || statOf(resolve(context.vault, projectIndexPath(name))) !== undefined;
  if (typed !== true && !typed.includes("/") && isKnown(typed)) return { names: [typed.toLowerCase()], here: folder };
  const here = typed === true ? folder : resolve(typed);
  const name = statOf(here)?.isDirectory() && findProject(context, here).name;
  if (name && (isKnown(name) || findRepository(here, context.folders.home)))
    return { names: [name.toLowerCase()], here };
  if (typed === true)
    throw new MementoError("not-found", "This folder is in no project", "Run it in one, or give --project NAME.");
  const near = nearestSpelling(typed, known);
  throw new MementoError(
    "not-found",
    `No project is called "${oneLine(typed)}"`,
    near ? `Did you mean ${near}?` : "`memento verify` lists them all.",
  );
}

const inState = (notes: NoteReport[], wanted: NoteReport["state"]): NoteReport[] =>
  notes.filter(({ state }) => state === wanted);

function labelOf({ state, change, problem, not_on: notOn, merged }: NoteReport): string {
  if (state === "doubtful") return "doubtful";
  if (merged || notOn) return merged ? "merged" : "unmerged";
  return change ? "cleared" : problem ? "skipped" : "followed";
}

function describe({ project, checkout, notes }: ProjectReport, home: string, output: Output): string[] {
  if (!checkout) return [`${project}: no checkout is known on this machine. Run \`memento verify\` once inside one.`];
  const counts = [
    [inState(notes, "holds"), "holding"],
    [inState(notes, "doubtful"), "doubtful"],
    [inState(notes, "unknown"), "that this checkout cannot judge"],
    [inState(notes, "unchecked"), "naming no code"],
  ] as const;
  const summary = counts.filter(([some]) => some.length > 0).map(([some, what]) => `, ${some.length} ${what}`);
  const details = notes.flatMap((note) => {
    const { path, state, reasons, change, renamed, problem, not_on: notOn, merged } = note;
    const label = labelOf(note).padEnd(8);
    const lines = [
      ...reasons,
      ...(notOn && reasons.length === 0 ? [`its code is not on ${notOn}`] : []),
      ...renamed.map(({ from, to }) => `${from} is now ${to}`),
      ...(problem ? [problem] : []),
    ];
    if (lines.length === 0 && !change && !merged) return [];
    const heading = `  ${output.style(state === "doubtful" ? "yellow" : "dim", label)}  ${oneLine(path)}`;
    return [heading, ...lines.map((line) => `            ${oneLine(line)}`)];
  });
  return [
    `${project} (${shortenPath(checkout, home)}): ${plural(notes.length, "note")}${summary.join("")}`,
    ...details,
  ];
}

export default async function verify({ context, options, output }: Invocation<Options>): Promise<void> {
  const paths = await notesByProject(context);
  const { names, here } = choose(context, [...paths.keys()], options.project);
  const findCheckout = checkoutFinder(context, here);
  const projects: ProjectReport[] = [];
  for (const name of names) {
    const own = paths.get(name) ?? [];
    const root = findCheckout(name, own);
    try {
      const notes = root ? await verifyProject(context, { name, root }, own, options) : [];
      projects.push({ project: name, checkout: root ?? null, notes });
    } catch (error) {
      output.fail(`${name} was not checked: ${problemText(error)}`);
    }
  }
  const patterns = options.dryRun || options.project ? [] : await checkPatterns(context);
  if (!options.dryRun) {
    await refreshForHooks(context);
    const { problem } = await commitPending(context);
    if (problem) output.note(problem);
  }

  const notes = projects.flatMap(({ project, notes }) => notes.map((note) => ({ ...note, project })));
  const doubtful = inState(notes, "doubtful");
  const data = {
    checked: doubtful.length + inState(notes, "holds").length,
    doubtful: doubtful.map(({ path, title, reasons }) => ({ path, title, reasons })),
    cleared: notes.filter(({ change }) => change === "cleared").map(({ path }) => path),
    projects,
    patterns,
  };
  output.result(data, () => [
    names.length === 0 && "No note belongs to a project, so there is no code to check against.",
    ...projects.flatMap((report) => describe(report, context.folders.home, output)),
    ...patterns.map(({ path, reasons }) => `${path}: ${reasons.join("; ") || "its sources hold again"}`),
    options.dryRun
      ? "Nothing was changed."
      : doubtful.length > 0 && "`memento review` goes through the doubtful notes.",
  ]);
}
