import type { Context } from "../config/context.js";
import { decodeText } from "../core/decode.js";
import { unlessMissing } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import { plural } from "../core/text.js";
import { DAY_MS, MINUTE_MS } from "../core/time.js";
import { lineMark, type OwnLines, readOwnLines, rememberOwnLines } from "../queue/session-marks.js";
import { readNoteBytes } from "../vault/note-file.js";
import { asInlineText } from "../vault/plain-text.js";
import { findTicket, type Project, projectAt, projectLink, type Workplace } from "../vault/project.js";
import { updateProjectIndex } from "../vault/project-index.js";
import { addListItem } from "../vault/sections.js";
import { dailyLogPath, formatSessionLine, type LoggedSession, parseSessionLine } from "../vault/session-lines.js";
import { readForgotten } from "../vault/tombstones.js";
import { type VaultWriter, writeVault } from "../vault/writer.js";
import type { Session } from "./session.js";
import { askedOf, branchOf, outcomeOf } from "./session-summary.js";

/** A session keeps its time zone for a day, since in another its line could fall on another date and be written twice. */
function zoneFor(time: number, earlier: OwnLines["zone"]): NonNullable<OwnLines["zone"]> {
  const isKept = earlier && Math.abs(time - earlier.time) < DAY_MS;
  return isKept ? earlier : { time, offsetMs: -new Date(time).getTimezoneOffset() * MINUTE_MS };
}

const stampOf = (time: number, { zone }: OwnLines): string =>
  new Date(time + zoneFor(time, zone).offsetMs).toISOString();

/** The session's line is in this day's log. */
export const dayOfLine = (
  { folders }: Pick<Context, "folders">,
  { id, lastActive }: Pick<Session, "id" | "lastActive">,
): string => stampOf(lastActive, readOwnLines(folders, id)).slice(0, 10);

export interface FoundLine {
  text: string;
  session: LoggedSession;
  /** The line is as we wrote it. One that the person changed is theirs, and stays. */
  isOwn: boolean;
}

export function linesOfSession(log: string, day: string, id: string, own: OwnLines): FoundLine[] {
  return log.split(/\r?\n/).flatMap((text) => {
    const session = text.includes(id) ? parseSessionLine(text, day) : undefined;
    return session?.id === id ? { text, session, isOwn: own.lines.includes(lineMark(text)) } : [];
  });
}

export const hasModelsSummary = ({ day, summary }: LoggedSession, own: OwnLines): boolean =>
  own.summaries?.[day] === fingerprint(summary);

function replaceLine(text: string, old: string, line: string): string {
  return text
    .split(/(?<=\n)/)
    .map((candidate) => (candidate.replace(/\r?\n$/, "") === old ? line + candidate.slice(old.length) : candidate))
    .join("");
}

function projectSessionLine({ day, id, counts, summary }: LoggedSession, remark = ""): string {
  const [story, facts] = [asInlineText(summary) + remark, asInlineText(counts)];
  return `- ${day} \`${id}\` — ${story ? `${story} (${facts})` : facts}`;
}

export interface LineChange {
  session: LoggedSession;
  /** Our line in the daily log is replaced. Without this, a line is added. */
  replaces?: FoundLine;
  /** The summary is a model's, which a hook's words must not replace. */
  isSummary?: boolean;
  /** The session's other lines stay beside this one. */
  isAddition?: boolean;
  zone?: OwnLines["zone"];
}

/**
 * `decide` is given the session's lines in the day's log, and its change is made there and on the project's page. The
 * lines are remembered before they are written, so that a crash cannot make them look like the person's.
 */
export function changeLine(
  writer: VaultWriter,
  project: Project,
  { id, day }: Pick<LoggedSession, "id" | "day">,
  decide: (lines: FoundLine[], own: OwnLines) => LineChange | undefined,
): void {
  const { vault, folders } = writer.context;
  let change: LineChange | undefined;
  const editLog = (log = `# ${day}\n`): string | undefined => {
    const own = readOwnLines(folders, id);
    change = decide(linesOfSession(log, day, id, own), own);
    if (!change) return undefined;
    const { session, replaces, isSummary, zone } = change;
    const line = formatSessionLine(session, projectLink(vault, project.name));
    const summary = parseSessionLine(line, day)?.summary ?? "";
    rememberOwnLines(folders, id, {
      lines: [line, projectSessionLine(session)].map(lineMark),
      zone,
      summaries: isSummary ? { [day]: fingerprint(summary) } : undefined,
    });
    return replaces ? replaceLine(log, replaces.text, line) : addListItem(log, "Sessions", line);
  };
  writer.update(dailyLogPath(day), editLog, "convert");
  if (change) putOnProjectPage(writer, project, change);
}

/** This is what the person added after the summary in a session's line on the page. */
function remarkIn(line: string, session: LoggedSession): string {
  const [plain, counts] = [projectSessionLine(session), ` (${asInlineText(session.counts)})`];
  const start = plain.slice(0, -counts.length);
  return session.summary && line.startsWith(start) && line.endsWith(counts)
    ? line.slice(start.length, -counts.length)
    : "";
}

function putOnProjectPage(writer: VaultWriter, project: Project, { session, replaces, isAddition }: LineChange): void {
  const { day, id, branch } = session;
  const line = projectSessionLine(session);
  const own = readOwnLines(writer.context.folders, id).lines;
  updateProjectIndex(writer, project, (page) => {
    const lines = page.split(/\r?\n/).filter((text) => text.includes(`${day} \`${id}\``));
    if (lines.includes(line)) return page;
    const earlier = isAddition ? lines.filter((text) => text.includes(asInlineText(session.summary))) : lines;
    const ours = earlier.findLast((text) => own.includes(lineMark(text)));
    if (ours) return replaceLine(page, ours, line);
    for (const text of earlier) {
      const remark = replaces && remarkIn(text, replaces.session);
      if (remark) return replaceLine(page, text, projectSessionLine(session, remark));
    }
    const isSameWork = replaces?.session.time === session.time && replaces.session.counts === session.counts;
    if (isSameWork && earlier.length > 0) return page;
    return addListItem(page, asInlineText(findTicket(project, branch) ?? "Sessions"), line);
  });
}

/** The texts of a line are redacted. */
export interface SessionLine extends Workplace {
  id: string;
  lastActive: number;
  branch?: string;
  counts: string;
  story: string;
  /** The story adds to the session's earlier lines, rather than bringing them up to date. */
  isAddition?: boolean;
  /** The line is written only if the session has none that day. */
  isStandIn?: boolean;
  /** This replaces the project of the workplace. */
  project?: Project;
}

/** A session that is resumed on a later day has told its first request in an earlier line. */
function requestOfDay({ vault, folders }: Context, { id, resumed, lastActive, title, asked }: Session): string {
  const first = askedOf({ asked: title?.trim() || asked });
  if (!resumed) return first;
  const [before = "", day] = [resumed.after, lastActive].map((time) =>
    dayOfLine({ folders }, { id, lastActive: time }),
  );
  const isTold =
    before !== day && unlessMissing(() => decodeText(readNoteBytes(vault, dailyLogPath(before))))?.includes(id);
  return isTold ? askedOf(resumed) : first;
}

export function logSession(context: Context, session: Session, waitMs?: number): Promise<Project> {
  const edits = session.filesEdited.length > 0 ? `, ${plural(session.filesEdited.length, "file")} edited` : "";
  const counts = plural(session.exchanges, "exchange") + edits;
  const story = [requestOfDay(context, session), outcomeOf(session)].filter(Boolean).join(" → ");
  const { id, folder, repository, lastActive } = session;
  return logLine(context, { id, folder, repository, lastActive, branch: branchOf(session), counts, story }, waitMs);
}

/** The line goes into the daily log and onto the project's page. Writing it again changes nothing. */
export function logLine(context: Context, line: SessionLine, waitMs?: number): Promise<Project> {
  const { id, lastActive, branch, counts, story, isAddition } = line;
  const write = (writer: VaultWriter): Project => {
    // The project is found under the lock, so that two new projects of one name cannot both take it.
    const project = line.project ?? projectAt(context, line);
    // The session may have been forgotten while this waited for the lock.
    if (readForgotten(context.vault).hasSession(id)) return project;
    const earlier = readOwnLines(context.folders, id);
    const [stamp, zone] = [stampOf(lastActive, earlier), zoneFor(lastActive, earlier.zone)];
    const [day, time] = [stamp.slice(0, 10), stamp.slice(11, 16)];
    const fresh = { day, time, id, branch, counts, summary: story, notes: [] };
    const plainMark = lineMark(formatSessionLine(fresh, projectLink(context.vault, project.name)));

    writer.describe(`Log session ${id.slice(0, 8)} in ${project.name}`);
    changeLine(writer, project, fresh, (all, own) => {
      if (line.isStandIn && all.length > 0) return undefined;
      const lines = isAddition ? all.filter(({ text }) => text.includes(` — ${asInlineText(story)}`)) : all;
      const replaces = lines.findLast(({ isOwn }) => isOwn);
      if (!replaces) {
        const isLogged = lines.some(
          ({ session }) => own.lines.includes(plainMark) || (session.time === time && session.counts === counts),
        );
        return isLogged ? undefined : { session: fresh, isAddition, zone };
      }
      const { summary, notes } = replaces.session;
      const isSummary = hasModelsSummary(replaces.session, own);
      return { session: { ...fresh, notes, ...(isSummary && { summary }) }, replaces, isAddition, zone };
    });
    // This is how the same end of the session is recognised after the person has reworded its summary.
    rememberOwnLines(context.folders, id, { lines: [plainMark] });
    return project;
  };
  return writeVault(context, write, waitMs);
}
