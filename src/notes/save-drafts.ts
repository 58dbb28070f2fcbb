import { parseBasis } from "../checkout/facts.js";
import type { Context } from "../config/context.js";
import { redact } from "../core/redact/redact.js";
import { findRepository } from "../core/repository.js";
import { cut, oneLine } from "../core/text.js";
import { commitPending } from "../vault/commit.js";
import { ensureVault } from "../vault/create.js";
import { type Draft, parseDraft } from "../vault/draft.js";
import { slugify } from "../vault/file-name.js";
import { heldBackIn, holdOf } from "../vault/held-back.js";
import { isMementoVault } from "../vault/identity.js";
import { findByName, namesOf } from "../vault/link-names.js";
import { type Note, readNotes } from "../vault/note.js";
import { findProject, projectAt } from "../vault/project.js";
import { AGENT_TAG } from "../vault/tags.js";
import { ONLY_THE_USER_SHARES } from "./agent-access.js";
import { amendmentsAsked } from "./amendments-asked.js";
import { refreshForHooks } from "./edit.js";
import { saveInCheckouts } from "./save-by-checkout.js";
import type { Origin, SavedNote } from "./save-notes.js";
import { checkoutsWorkedOn } from "./worked-on.js";

export interface SaveOptions {
  /** The author is working in this folder, which gives the project and the branch. */
  folder: string;
  /** This is another project's name, or null for notes that apply everywhere. */
  project?: string | null;
  /** This branch replaces the one that is checked out. */
  branch?: string;
  sessionId?: string;
  /** The default is `manual`. */
  source?: string;
  byAgent?: boolean;
  /** An agent's draft keeps `always`, or supersedes a rule of the person's, only if this vouches for it. */
  isPersonsRule?(draft: Draft): boolean;
  /** An agent's draft amends a note only if this allows it. */
  mayAmend?(note: Note, draft: Draft): boolean;
}

export interface SaveResult {
  saved: SavedNote[];
  /** `draft` counts from 1. */
  rejected: { draft: number; problem: string }[];
  /** Each warning says what did not go as asked, though the notes were saved. */
  warnings: string[];
}

function placeOf(
  context: Context,
  { folder, project: named, branch }: SaveOptions,
  drafts: Draft[],
): Pick<Origin, "project" | "branch"> {
  // Someone's own folder of Markdown gets no project index unless a project is asked for.
  if (named === null || (named === undefined && !isMementoVault(context))) return {};
  const project = findProject(context, folder);
  const files = drafts.flatMap((draft) => draft.files ?? []);
  const worked = named === undefined ? checkoutsWorkedOn(context, project.root, files) : [];
  if (worked.some((repository) => repository && repository.root !== project.root)) {
    const checkouts = worked.map((repository) => ({
      project: projectAt(context, { folder, repository }),
      branch: branch || repository?.branch,
    }));
    return { project: { ...project, checkouts } };
  }
  if (named === undefined || named === project.name)
    return { project, branch: findRepository(folder, context.folders.home)?.branch };
  return { project: { name: slugify(named, "misc"), root: project.root } };
}

const noStandingRule = ({ title }: Draft): string =>
  `"${cut(oneLine(redact(title)), 100)}" was saved without \`always\`, since its evidence does not quote the user stating it in this session. Tell the user, who can add \`always: true\` to the note.`;

/** `saved` is in the order of `drafts`. */
function unfoundDependencies({ vault }: Context, drafts: Draft[], saved: SavedNote[]): string[] {
  return saved
    .filter(({ created }, at) => created && drafts[at]?.depends_on?.length)
    .filter(({ path }) => readNotes(vault, [path]).some(({ restsOn }) => !parseBasis(restsOn).isStated))
    .map(
      ({ title }) =>
        `Nothing in \`depends_on\` of "${cut(title, 100)}" is in the repository, so the note is checked by the names in its text.`,
    );
}

const taggedAsAgents = (draft: Draft): Draft => ({ ...draft, tags: [AGENT_TAG, ...(draft.tags ?? [])] });

/** An agent cannot have read a held-back note, so its drafts neither mark one nor link to one. */
function withoutHeldNotes(context: Context, drafts: Draft[]): { drafts: Draft[]; warnings: string[] } {
  if (!holdOf(context)) return { drafts, warnings: [] };
  const [names, isHeld, refused] = [namesOf(context.vault), heldBackIn(context), new Set<string>()];
  const ifOpen = (name: string | undefined): string | undefined => {
    const path = name && findByName(names, name);
    if (!path || !isHeld(path)) return name;
    refused.add(
      `"${cut(oneLine(redact(name)), 100)}" is held back from agents, so it is unchanged. ${ONLY_THE_USER_SHARES}`,
    );
    return undefined;
  };
  const open = drafts.map((draft) => ({
    ...draft,
    amends: ifOpen(draft.amends),
    supersedes: ifOpen(draft.supersedes),
    conflicts_with: ifOpen(draft.conflicts_with),
    related: draft.related?.filter(ifOpen),
  }));
  return { drafts: open, warnings: [...refused] };
}

/** Without the person's words, an agent's draft only conflicts with their rule. The result holds the warnings. */
function spareRules({ vault }: Context, drafts: Draft[], { isPersonsRule }: SaveOptions): string[] {
  if (!drafts.some(({ supersedes }) => supersedes)) return [];
  const names = namesOf(vault);
  return drafts.flatMap((draft) => {
    const path = draft.supersedes && findByName(names, draft.supersedes);
    const [note] = readNotes(vault, path ? [path] : []);
    // Release 0.2.0 wrote neither property, so an agent supersedes its notes as it could then.
    const isRule = note && !note.supersededBy && (note.triggers.always || note.statedBy === "user");
    if (!isRule || isPersonsRule?.(draft)) return [];
    Object.assign(draft, { supersedes: undefined, conflicts_with: note.id });
    return `${redact(note.path)} was not superseded, since it is the user's rule, and the evidence does not quote them changing it in this session. The two notes are marked as conflicting, for the user to settle in \`memento review\`.`;
  });
}

/** Drafts that a person or their agent wrote are saved and committed. An invalid one does not stop the others. */
export async function saveDrafts(context: Context, proposals: unknown[], options: SaveOptions): Promise<SaveResult> {
  const valid: Draft[] = [];
  const rejected: SaveResult["rejected"] = [];
  proposals.forEach((proposal, index) => {
    const parsed = parseDraft(proposal);
    if ("draft" in parsed) valid.push(options.byAgent ? taggedAsAgents(parsed.draft) : parsed.draft);
    else rejected.push({ draft: index + 1, problem: parsed.problem });
  });
  if (valid.length === 0) return { saved: [], rejected, warnings: [] };
  const unvouched = valid.filter((draft) => draft.always && options.byAgent && !options.isPersonsRule?.(draft));
  for (const draft of unvouched) draft.always = false;
  await ensureVault(context);
  const { drafts, warnings: refusals } = options.byAgent
    ? withoutHeldNotes(context, valid)
    : { drafts: valid, warnings: [] };
  if (options.byAgent) refusals.push(...spareRules(context, drafts, options));
  const amendments = amendmentsAsked(
    context,
    drafts,
    (note, draft) => !options.byAgent || options.mayAmend?.(note, draft) === true,
  );
  const saved = await saveInCheckouts(context, amendments.drafts, {
    source: options.source ?? "manual",
    sessionId: options.sessionId,
    ...placeOf(context, options, drafts),
    ...(options.branch ? { branch: options.branch } : {}),
  });
  const names = drafts.some((draft) => draft.supersedes) ? namesOf(context.vault) : new Map();
  const unknown = drafts.flatMap(({ supersedes }) => (supersedes && !findByName(names, supersedes) ? supersedes : []));
  const warnings = unknown.map(
    (name) =>
      `No note is called "${cut(oneLine(redact(name)), 100)}", so it was not superseded. Save again with its path.`,
  );
  warnings.push(...amendments.warnings(saved), ...unvouched.map(noStandingRule));
  warnings.push(...unfoundDependencies(context, amendments.drafts, saved));
  await refreshForHooks(context);
  const { problem } = await commitPending(context);
  return { saved, rejected, warnings: [...refusals, ...warnings, ...(problem ? [problem] : [])] };
}
