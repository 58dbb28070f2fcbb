import { userInfo } from "node:os";
import { join } from "node:path";
import type { Context } from "../../config/context.js";
import { requireReadableSettings } from "../../config/unreadable.js";
import { MementoError } from "../../core/errors.js";
import { statOf } from "../../core/files.js";
import { problemText } from "../../core/problem-text.js";
import { repositoryAt } from "../../core/repository.js";
import { oneLine } from "../../core/text.js";
import { keepCopy } from "../../notes/conflict-copy.js";
import { findNote } from "../../notes/open-note.js";
import { roleOf } from "../../search/note-role.js";
import { commitFiles, commitPending, withCommitLock } from "../../vault/commit.js";
import { slugify } from "../../vault/file-name.js";
import { parseFrontmatter } from "../../vault/frontmatter.js";
import { findFrontmatter } from "../../vault/frontmatter-block.js";
import { gitIn } from "../../vault/git.js";
import { isMementoVault } from "../../vault/identity.js";
import { findByName, namesOf } from "../../vault/link-names.js";
import { type Note, readNote, readNoteText } from "../../vault/note.js";
import { formatFrontmatter, type Properties } from "../../vault/note-text.js";
import { listNotePaths, nameKey, stemOf } from "../../vault/paths.js";
import { setProperties } from "../../vault/set-properties.js";
import { writeVault } from "../../vault/writer.js";
import { findNonVaultFile } from "../file-kinds.js";
import type { Attendance } from "../network.js";
import { remoteOfVault } from "../status.js";
import { syncVault } from "../sync.js";
import { contentHash, PROMOTED, type PromotedNote, PromotedNotes } from "./promoted-notes.js";
import { sharedCopyOf } from "./shared-copy.js";
import { findTeamVault } from "./team-vaults.js";

export interface PromoteOptions {
  to: string;
  withEvidence: boolean;
  dryRun: boolean;
  attendance: Attendance;
}

/** `promote --json` prints these field names. */
export interface Promoted {
  from: string;
  to: string;
  vault: string;
  /** This is the copy's path in the team's vault. */
  path: string;
  outcome: "created" | "updated" | "unchanged";
  text: string;
  /** A teammate's edit of the earlier copy was kept at this path. */
  conflict: string | null;
  synced: boolean;
  /** This says why the copy has not reached the team's remote. */
  problem: string | null;
}

interface Draft {
  title: string;
  path: string;
  properties: Properties;
  body: string;
  earlier?: PromotedNote;
}

async function authorOf({ vault, env }: Context): Promise<string> {
  const name = env.GIT_AUTHOR_NAME || (await gitIn(vault, env)(["config", "user.name"]).catch(() => ""));
  return oneLine(name) || env.USER || userInfo().username;
}

/** A repository of code may hold commits that are not meant to be pushed yet, so its remote must have been named. */
async function maySync(team: Context): Promise<boolean> {
  const remote = await remoteOfVault(team);
  if (!remote || remote.isNamed) return remote !== undefined;
  return (
    findNonVaultFile((await gitIn(team.vault, team.env)(["ls-files", "-z"])).split("\0").filter(Boolean)) === undefined
  );
}

function freePath(team: Context, title: string): string {
  const folder = isMementoVault(team) || statOf(join(team.vault, "notes"))?.isDirectory() ? "notes/" : "";
  const [names, slug] = [namesOf(team.vault), slugify(title, "note")];
  let stem = slug;
  for (let number = 2; names.has(nameKey(stem)); number++) stem = `${slug}-${number}`;
  return `${folder}${stem}.md`;
}

function draftCopy(context: Context, team: Context, note: Note, author: string, withEvidence: boolean): Draft {
  const promoted = new PromotedNotes(team.vault, author, listNotePaths(context.vault));
  const [ourNames, teamNames] = [namesOf(context.vault), namesOf(team.vault)];
  const sharedName = (target: string): string | undefined => {
    const own = findByName(ourNames, target);
    const path = own ? promoted.copyOf(readNote(context.vault, own))?.path : findByName(teamNames, target);
    return path && stemOf(path);
  };
  const { title, properties, body } = sharedCopyOf(context, note, { withEvidence, sharedName });
  const earlier = promoted.copyOf(note);
  const path = earlier?.path ?? freePath(team, title);
  return { title, path, body, earlier, properties: { ...properties, author, [PROMOTED]: promoted.markOf(note, body) } };
}

/** The properties that teammates added stay, and so does their wording until the original changes. */
function copyText({ properties, body, earlier }: Draft, existing: string | undefined): string {
  if (existing === undefined || parseFrontmatter(existing).problem) return formatFrontmatter(properties) + body;
  const changes = Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, value ?? null]));
  const text = setProperties(existing, changes);
  return earlier?.content === contentHash(body) ? text : text.slice(0, findFrontmatter(text)?.bodyStart) + body;
}

/** The note is copied into a team's vault, or its copy there is updated. That vault is then synced. */
export async function promoteNote(context: Context, reference: string, options: PromoteOptions): Promise<Promoted> {
  const { attendance, dryRun } = options;
  const { name, vault } = findTeamVault(context, options.to);
  const team = { ...context, vault };
  const note = readNote(context.vault, await findNote(context, reference));
  if (roleOf(note.path, note.type, isMementoVault(context)) === "structure")
    throw new MementoError(
      "bad-input",
      `${note.path} is a part of your vault, and no note`,
      "Promote one of its notes.",
    );
  if (!dryRun) requireReadableSettings(context.settings);
  const author = await authorOf(context);
  const hasRemote = !dryRun && (await maySync(team));
  // The earlier copy may have come from another machine. A failure shows in the sync that follows.
  if (hasRemote) await syncVault(team, { attendance, push: false }).catch(() => undefined);

  const draft = (): Draft => draftCopy(context, team, note, author, options.withEvidence);
  const result: Promoted = {
    from: note.path,
    to: name,
    vault,
    path: "",
    outcome: "unchanged",
    text: "",
    conflict: null,
    synced: false,
    problem: null,
  };
  const revise = (copy: Draft, existing: string | undefined): string => {
    const text = copyText(copy, existing);
    const outcome = existing === undefined ? "created" : existing === text ? "unchanged" : "updated";
    Object.assign(result, { path: copy.path, text, outcome });
    return text;
  };
  if (dryRun) {
    const copy = draft();
    revise(copy, copy.earlier && readNoteText(vault, copy.path));
    return result;
  }
  const subject = await writeVault(team, (writer) => {
    const copy = draft();
    const { earlier, path, body } = copy;
    const before = earlier && readNoteText(vault, path);
    const edited = before && contentHash(parseFrontmatter(before).body);
    if (before && edited !== earlier.content && ![earlier.content, edited].includes(contentHash(body)))
      result.conflict = keepCopy(writer, path, before);
    writer.describe(`Promote ${copy.title}`);
    writer.update(path, (existing) => revise(copy, existing));
    return `Promote ${copy.title}`;
  });
  try {
    await commitPending(team);
    const isOurs = (path: string): boolean => path === result.path || path === result.conflict;
    if (repositoryAt(vault)) await withCommitLock(team, () => commitFiles(team, isOurs, () => subject));
    if (hasRemote && !(await gitIn(vault, team.env)(["ls-files", "--", result.path])))
      throw new MementoError("sync", `git ignores ${result.path}`, "Find the rule with `git check-ignore -v` there.");
    const synced = hasRemote ? await syncVault(team, { attendance }) : undefined;
    const path = synced?.renamed.find(({ from }) => from === result.path)?.to ?? result.path;
    return { ...result, path, synced: synced !== undefined };
  } catch (error) {
    return { ...result, problem: problemText(error) };
  }
}
