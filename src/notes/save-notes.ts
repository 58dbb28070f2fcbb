import { isAbsolute, normalize, relative } from "node:path";
import { withBasis } from "../checkout/record-basis.js";
import type { Context } from "../config/context.js";
import { isInside, realPath } from "../core/files.js";
import { LIMITS, tooLarge } from "../core/limits.js";
import { redact } from "../core/redact/redact.js";
import { cut, oneLine, plural } from "../core/text.js";
import { markConflict, markSuperseded } from "../vault/beliefs.js";
import { type DatedDraft, MAX_TITLE_CHARS } from "../vault/draft.js";
import { slugify } from "../vault/file-name.js";
import { findByName, type Names, namesOf } from "../vault/link-names.js";
import { type Note, readNote, readNotes } from "../vault/note.js";
import { claimOf, formatBody, formatFrontmatter } from "../vault/note-text.js";
import { ARCHIVE, isStructure, nameKey, stemOf, TRASH, titleKey } from "../vault/paths.js";
import { asBodyText } from "../vault/plain-text.js";
import { findTicket, type Project, projectLink } from "../vault/project.js";
import { linkFromProject } from "../vault/project-index.js";
import { dayLink } from "../vault/session-lines.js";
import { AGENT_TAG, normaliseTags } from "../vault/tags.js";
import { readForgotten } from "../vault/tombstones.js";
import { triggerProperties, withInherited } from "../vault/trigger-properties.js";
import { withWordingMark } from "../vault/wording.js";
import { type VaultWriter, writeVault } from "../vault/writer.js";
import { amenderFor } from "./amend.js";

export interface Origin {
  source: string;
  /** Without a project, the notes apply everywhere. */
  project?: Project;
  branch?: string;
  sessionId?: string;
  /** The notes link to this day's log, which has their session's line. */
  day?: string;
}

export interface SavedNote {
  path: string;
  title: string;
  /** This is false when the same note was already there. */
  created: boolean;
  /** The draft revised this note in place. */
  amended?: true;
}

const line = (text: string): string => oneLine(redact(text));

/** Only the wording is compared, since different links may resolve in two saves of one draft. */
const wording = (text: string): string =>
  text
    .normalize("NFC")
    .replace(/\[|\]|\\/g, "")
    .replace(/\s+/g, " ");

/** Going back to an earlier decision, in its very words, makes a new note: the first was superseded, or supersedes less. */
function isSameNote(
  vault: string,
  path: string,
  wanted: { title: string; body: string; project?: string; supersedes?: string },
  isReplayOf: (note: Note) => boolean,
): boolean {
  // What is learned again is current again.
  if (path.startsWith(ARCHIVE)) return false;
  try {
    const note = readNote(vault, path);
    if (note.supersededBy && !isReplayOf(note)) return false;
    const replacesTheSame =
      !wanted.supersedes || wanted.supersedes === path || note.supersedes.includes(stemOf(wanted.supersedes));
    return (
      titleKey(note.title) === titleKey(wanted.title) &&
      note.project === wanted.project &&
      replacesTheSame &&
      wording(claimOf(note.body)) === wording(wanted.body)
    );
  } catch {
    return false;
  }
}

/** The successor of a trashed note still names it, and would supersede whatever took that name. */
const wasSuperseded = (vault: string, stem: string): boolean =>
  readNotes(vault, [`${TRASH}/notes/${stem}.md`, `${TRASH}/${stem}.md`]).some((note) => note.supersededBy);

/** Names are unique across the vault, ignoring case, since a bare link could otherwise reach either file. */
function place(vault: string, title: string, names: Names, isSame: (path: string) => boolean): SavedNote {
  const slug = slugify(title, "note");
  for (let number = 1; ; number++) {
    const stem = number === 1 ? slug : `${slug}-${number}`;
    const taken = names.get(nameKey(stem));
    if (taken ? !isSame(taken) : wasSuperseded(vault, stem)) continue;
    names.set(nameKey(stem), taken ?? `notes/${stem}.md`);
    return { path: taken ?? `notes/${stem}.md`, title, created: !taken };
  }
}

/** Paths outside the repository mean nothing on another machine. */
function repositoryFiles(files: string[], project: Project | undefined): string[] {
  const relativeFiles = files.map(line).map((file) => {
    if (!isAbsolute(file)) return normalize(file);
    const inside = project && [file, realPath(file)].find((spelling) => isInside(project.root, spelling));
    return inside ? relative(project.root, inside) : "..";
  });
  return [...new Set(relativeFiles.filter((file) => file && !/^(?:\.\.?|~)(?:\/|$)/.test(file)))];
}

function noteText(
  { vault, settings }: Context,
  draft: DatedDraft,
  saved: SavedNote,
  origin: Origin,
  names: Names,
): string {
  const { project } = origin;
  const resolve = (reference: string): string | undefined => {
    const path = findByName(names, reference);
    return path && path !== saved.path ? stemOf(path) : undefined;
  };
  const superseded = draft.supersedes ? resolve(draft.supersedes) : undefined;
  const [replaced] = readNotes(vault, superseded ? [findByName(names, superseded) ?? ""] : []);
  const conflicting = draft.conflicts_with ? resolve(draft.conflicts_with) : undefined;
  const related = new Set(
    [superseded, conflicting, ...(draft.related ?? []).map(resolve)].filter((stem) => stem && stem !== project?.name),
  );
  const files = repositoryFiles(draft.files ?? [], project);
  const branch = origin.branch && line(origin.branch);
  const frontmatter = formatFrontmatter({
    title: saved.title,
    type: draft.type ?? "discovery",
    tags: normaliseTags(draft.tags ?? [], settings.tag_aliases),
    source: origin.source,
    certainty: draft.certainty,
    "validity-context": line(draft.validity_context ?? "") || undefined,
    supersedes: superseded && `[[${superseded}]]`,
    "conflicts-with": conflicting ? [`[[${conflicting}]]`] : undefined,
    project: project?.name,
    branch: branch || undefined,
    ticket: project && findTicket(project, branch),
    files: files.length > 0 ? files : undefined,
    ...triggerProperties(withInherited(draft, replaced?.triggers, !draft.tags?.includes(AGENT_TAG)), project?.root),
    date: new Date(draft.time ?? Date.now()),
    session_id: origin.sessionId && line(origin.sessionId),
    ...draft.properties,
  });
  const quotes = (draft.evidence ?? []).map((quote) => asBodyText(redact(quote))).filter(Boolean);
  const links = [...[...related].map((stem) => `[[${stem}]]`), ...(project ? [projectLink(vault, project.name)] : [])];
  if (origin.day) links.push(dayLink(origin.day));
  const body = asBodyText(redact(draft.body), resolve);
  const text = frontmatter + formatBody(body, quotes, links);
  // A pattern has a mark of its own. A claim with `## Evidence` in a code block cannot be told from what follows it.
  return draft.properties?.generated || claimOf(body) !== body ? text : withWordingMark(text);
}

/**
 * The superseded or conflicting note is marked too. The marks follow the saved note, so that an interrupted save is
 * finished.
 */
function markOthers(writer: VaultWriter, draft: DatedDraft, { path }: SavedNote, names: Names): void {
  if (!draft.supersedes && !draft.conflicts_with) return;
  const { supersedes, conflictsWith } = readNote(writer.context.vault, path);
  const notesNamed = (targets: string[]): string[] =>
    targets.flatMap((target) => findByName(names, target) ?? []).filter((other) => !isStructure(other));
  for (const other of notesNamed(supersedes)) markSuperseded(writer, other, path);
  for (const other of notesNamed(conflictsWith)) markConflict(writer, other, path);
}

/** This is `saveNotes` for a caller that holds the vault's lock. */
export function writeNotes(writer: VaultWriter, drafts: DatedDraft[], origin: Origin): SavedNote[] {
  const { context } = writer;
  const { project } = origin;
  const names = namesOf(context.vault);
  if (project) names.set(nameKey(project.name), names.get(nameKey(project.name)) ?? `projects/${project.name}.md`);
  const earlier = new Map<string, SavedNote>();
  const placed = drafts.map((draft) => {
    const title = cut(line(draft.title), MAX_TITLE_CHARS) || "Untitled";
    const body = asBodyText(redact(draft.body));
    const wanted = {
      title,
      body,
      project: project?.name,
      supersedes: draft.supersedes && findByName(names, draft.supersedes),
    };
    const isReplayOf = ({ path, sessionId, date = 0 }: Note): boolean =>
      (sessionId !== undefined && sessionId === origin.sessionId) ||
      (draft.time ?? Infinity) < date + 1000 ||
      drafts.some(({ supersedes }) => supersedes && findByName(names, supersedes) === path);
    const isSame = (path: string): boolean => isSameNote(context.vault, path, wanted, isReplayOf);
    // An earlier draft of this batch is not on the disk yet.
    const key = JSON.stringify([titleKey(title), wording(body), wanted.supersedes]);
    const duplicate = earlier.get(key);
    const saved = duplicate ? { ...duplicate, created: false } : place(context.vault, title, names, isSame);
    earlier.set(key, saved);
    return { draft, saved };
  });
  const fresh = placed
    .filter(({ saved }) => saved.created)
    .map(({ draft, saved }) => ({ ...saved, text: noteText(context, draft, saved, origin, names) }));
  const oversized = fresh.find(({ text }) => Buffer.byteLength(text) > LIMITS.noteBytes);
  if (oversized)
    throw tooLarge(`The note "${cut(oversized.title, 60)}"`, LIMITS.noteBytes, "Split it. Nothing was saved.");

  const subject = `Add ${plural(placed.length, "note")}${project ? ` on ${project.name}` : ""}`;
  writer.describe(`${subject}: ${placed.map(({ saved }) => saved.title).join("; ")}`);
  for (const { path, text } of fresh) writer.create(path, text);
  for (const { draft, saved } of placed) markOthers(writer, draft, saved, names);
  if (project)
    linkFromProject(
      writer,
      project,
      placed.map(({ saved }) => stemOf(saved.path)),
    );
  return placed.map(({ saved }) => saved);
}

/**
 * Drafts become redacted, linked notes, whoever proposed them. Saving the same drafts again adds nothing, and finishes
 * an interrupted save. The caller commits.
 */
export async function saveNotes(context: Context, drafts: DatedDraft[], origin: Origin): Promise<SavedNote[]> {
  if (drafts.length === 0) return [];
  const located = drafts.map((draft) => ({ ...draft, files: repositoryFiles(draft.files ?? [], origin.project) }));
  const grounded = withBasis(context, located, origin.project, origin.branch);
  const amend = await amenderFor(context, grounded, origin);
  return writeVault(context, (writer) => {
    // Only drafts from a conversation have a time. A person may write again what they once forgot.
    const forgotten = readForgotten(context.vault);
    const kept = grounded.filter((draft) => draft.time === undefined || !forgotten.hasDraft(draft, origin));
    const outcomes = kept.map((draft) => amend(writer, draft));
    const fresh = outcomes.filter((outcome) => "body" in outcome);
    const written = fresh.length > 0 ? writeNotes(writer, fresh, origin) : [];
    return outcomes.flatMap((outcome) => ("body" in outcome ? (written.shift() ?? []) : outcome));
  });
}
