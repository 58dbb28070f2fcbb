import type { Context } from "../config/context.js";
import { fingerprint } from "../core/fingerprint.js";
import { plural } from "../core/text.js";
import { DAY_MS, MINUTE_MS } from "../core/time.js";
import { type OwnLines, readOwnLines, rememberOwnLines } from "../queue/session-marks.js";
import { asInlineText } from "../vault/plain-text.js";
import { findTicket, type Project, projectAt, projectLink, type Workplace } from "../vault/project.js";
import { updateProjectIndex } from "../vault/project-index.js";
import { addListItem } from "../vault/sections.js";
import { readForgotten } from "../vault/tombstones.js";
import { writeVault } from "../vault/writer.js";
import type { Session } from "./session.js";
import { askedOf, branchOf, outcomeOf } from "./session-summary.js";

/** One of the session's `lines` is replaced if it is as we wrote it. One that the user changed is theirs, and stays. */
function putLine(text: string, section: string, line: string, lines: string[], ownLines: string[]): string {
  if (lines.includes(line)) return text;
  const ours = lines.findLast((candidate) => ownLines.includes(fingerprint(candidate)));
  if (ours) {
    const at = text.lastIndexOf(ours);
    return text.slice(0, at) + line + text.slice(at + ours.length);
  }
  return lines.length > 0 && ownLines.includes(fingerprint(line)) ? text : addListItem(text, section, line);
}

/** A session keeps its time zone for a day, since in another its line could fall on another date and be written twice. */
function zoneFor(time: number, earlier: OwnLines["zone"]): NonNullable<OwnLines["zone"]> {
  const isKept = earlier && Math.abs(time - earlier.time) < DAY_MS;
  return isKept ? earlier : { time, offsetMs: -new Date(time).getTimezoneOffset() * MINUTE_MS };
}

/** The texts of a line are redacted, and `counts` and `story` are safe to place in Markdown. */
export interface SessionLine extends Workplace {
  id: string;
  lastActive: number;
  branch?: string;
  counts: string;
  story: string;
  /** The story adds to the session's earlier lines, rather than bringing them up to date. */
  isAddition?: boolean;
}

export function logSession(context: Context, session: Session, waitMs?: number): Promise<Project> {
  const edits = session.filesEdited.length > 0 ? `, ${plural(session.filesEdited.length, "file")} edited` : "";
  const counts = plural(session.exchanges, "exchange") + edits;
  const story = [askedOf(session), outcomeOf(session)].map(asInlineText).filter(Boolean).join(" → ");
  const { id, folder, repository, lastActive } = session;
  return logLine(context, { id, folder, repository, lastActive, branch: branchOf(session), counts, story }, waitMs);
}

/** The line goes into the daily log and the project's index. Writing it again changes nothing. */
export function logLine(context: Context, session: SessionLine, waitMs?: number): Promise<Project> {
  const { branch, counts, story } = session;
  const id = `\`${session.id}\``;

  return writeVault(
    context,
    (writer) => {
      // The project is found under the lock, so that two new projects of one name cannot both take it.
      const project = projectAt(context, session);
      // The session may have been forgotten while this waited for the lock.
      if (readForgotten(context.vault).hasSession(session.id)) return project;
      const { lines: ownLines, zone: earlierZone } = readOwnLines(context.folders, session.id);
      const zone = zoneFor(session.lastActive, earlierZone);
      const stamp = new Date(session.lastActive + zone.offsetMs).toISOString();
      const day = stamp.slice(0, 10);
      const where = projectLink(context.vault, project.name) + (branch ? ` (${asInlineText(branch)})` : "");
      const dailyLine = [`- ${stamp.slice(11, 16)} ${id} ${where}`, counts, story].filter(Boolean).join(" — ");
      const indexLine = `- ${day} ${id} — ${story ? `${story} (${counts})` : counts}`;
      rememberOwnLines(context.folders, session.id, ownLines, { lines: [dailyLine, indexLine].map(fingerprint), zone });

      const put = (text: string, section: string, line: string, isThisSession: RegExp): string => {
        const earlier = text.split(/\r?\n/).filter((candidate) => isThisSession.test(candidate));
        return putLine(
          text,
          section,
          line,
          session.isAddition ? earlier.filter((old) => old.includes(` — ${story}`)) : earlier,
          ownLines,
        );
      };

      writer.describe(`Log session ${session.id.slice(0, 8)} in ${project.name}`);
      writer.update(
        `fleeting/${day}.md`,
        (text = `# ${day}\n`) => put(text, "Sessions", dailyLine, new RegExp(`^- \\d\\d:\\d\\d ${id}`)),
        "convert",
      );
      const section = asInlineText(findTicket(project, branch) ?? "Sessions");
      updateProjectIndex(writer, project, (text) => put(text, section, indexLine, new RegExp(`^- ${day} ${id}`)));
      return project;
    },
    waitMs,
  );
}
