import type { Context } from "../config/context.js";
import { drawnFrom } from "../habits/habit-note.js";
import { withoutRetirementQuote } from "../vault/archive-mark.js";
import { withoutFeedback } from "../vault/feedback-edits.js";
import { findFrontmatter } from "../vault/frontmatter-block.js";
import { laterSessions, withoutSession } from "../vault/later-sessions.js";
import { findLinks } from "../vault/links.js";
import { itemTexts, readOpenItems, withItems } from "../vault/open-items.js";
import { homePathOf, isDailyLog, projectOfIndex } from "../vault/paths.js";
import { projectOfNote } from "../vault/project.js";
import { withSessionsListed } from "../vault/project-page/arrange.js";
import { withoutRemovedStories } from "../vault/project-page/session-edits.js";
import { loggedSessionOf, sessionOfLine } from "../vault/session-lines.js";
import { projectsOf, readSnapshot, SNAPSHOT_PATH, withoutLines } from "../vault/snapshot-facts.js";
import { MarkFinder } from "../vault/text-marks.js";
import { Forgotten, type Tombstone } from "../vault/tombstones.js";
import { withoutTriggers } from "../vault/trigger-properties.js";
import { isAsGenerated, withWordingMark } from "../vault/wording.js";
import { isDrawnFromSession, type Recogniser, type Recognition } from "./note-marks.js";
import { ForgottenWork } from "./open-work.js";
import { deadLinks, type LiveNotes, withoutLinks, withoutPhrases } from "./references.js";
import { withLabelsCensored, withoutNoteLinks, withStoryCensored } from "./session-lines.js";
import { isSharedLog, type VaultFile } from "./vault-files.js";

const EMPTY_SECTION = /(?:\r?\n)+(## .*?)[ \t]*(?=(?:\r?\n)+##? |\s*$(?![\s\S]))/gm;

const isBlank = (text: string): boolean => /^(?:\s|#.*)*$/.test(text.slice(findFrontmatter(text)?.bodyStart ?? 0));

function withoutEmptiedSections(before: string, after: string): string {
  const wereEmpty = new Set([...before.matchAll(EMPTY_SECTION)].map(([, heading]) => heading));
  return after.replace(EMPTY_SECTION, (whole, heading: string) => (wereEmpty.has(heading) ? whole : ""));
}

/** A cut must not pass for the person's edit, which would stop Memento from keeping the note or the list current. */
function stillOurs(before: string, after: string): string {
  if (after === before) return after;
  const [items, texts] = [readOpenItems(before), itemTexts(after)];
  if (items?.length === texts.length)
    return withItems(
      after,
      items.map((item, at) => ({ ...item, text: texts[at] ?? "" })),
    );
  return isAsGenerated(before) && isAsGenerated(after) === false ? withWordingMark(after) : after;
}

/** The scrubber works out what tombstones ask of a vault's files. It only works on text. */
export class Scrubber {
  readonly forgotten: Forgotten;
  private readonly phrases: MarkFinder;
  private readonly ofForks: Forgotten;
  private readonly work: ForgottenWork;
  private readonly deadLinks: ReturnType<typeof deadLinks>;

  constructor(
    private readonly context: Context,
    private readonly tombstones: Tombstone[],
  ) {
    this.forgotten = new Forgotten(tombstones);
    this.ofForks = new Forgotten(tombstones.filter(({ kind }) => kind !== "note"));
    this.work = new ForgottenWork(this.forgotten, this.ofForks);
    this.phrases = new MarkFinder(tombstones.flatMap(({ phrases }) => phrases));
    this.deadLinks = deadLinks(tombstones);
  }

  /** A file is condemned if it is a note that must be removed. */
  condemns(file: VaultFile, recogniser: Recogniser): Recognition {
    if (isSharedLog(file.path)) return undefined;
    const found = this.tombstones.flatMap(({ notes, time }) => notes.map((marks) => recogniser.is(marks, time)));
    if (this.forgotten.hasSession(file.sessionId) && !readOpenItems(file.text))
      found.push(isDrawnFromSession(file) ? "sure" : "likely");
    found.push(this.work.condemns(file.text));
    for (const id of drawnFrom(file.text))
      found.push(this.forgotten.hasSession(id) ? "sure" : this.ofForks.touches(id) ? "likely" : undefined);
    if (file.project && this.forgotten.hasProjects) {
      const until = this.forgotten.projectUntil({ name: projectOfNote(this.context, file.project) });
      if (until > 0 && (file.date ?? 0) <= until) found.push("likely");
    }
    return found.find((how) => how === "sure") ?? found.find(Boolean);
  }

  /**
   * The result is the text without what is forgotten, or null when nothing is left of a log or an index. A file that
   * `isLater` than the tombstone loses only what names a forgotten session: the rest is there on purpose.
   */
  scrub(file: VaultFile, live: LiveNotes, isLater: boolean): string | null {
    if (!projectOfIndex(file.path)) return this.scrubText(file, live, isLater);
    // A page shows its last sessions a second time. An edit made there is taken in first, and they are listed anew after.
    const listed = withSessionsListed(file.text);
    const text = this.scrubText({ ...file, text: listed }, live, isLater);
    return text === listed ? file.text : text && withoutRemovedStories(withSessionsListed(text), listed);
  }

  private scrubText(file: VaultFile, live: LiveNotes, isLater: boolean): string | null {
    const { path, text: before } = file;
    let text = laterSessions(file)
      .filter((id) => this.forgotten.hasSession(id))
      .reduce(withoutSession, before);
    text = this.work.scrub(text, file.sessionId, isLater);
    text = withoutFeedback(text, (id) => this.forgotten.hasSession(id));
    text = withoutRetirementQuote(
      text,
      (session, quote) => this.forgotten.hasSession(session) || (!isLater && this.phrases.holds(quote)),
    );
    if (homePathOf(path) === SNAPSHOT_PATH) text = this.scrubSnapshot(text, isLater);
    else if (isSharedLog(path)) text = this.scrubSessionLines(text, isLater, this.deadLinks(path, live));
    if (!isLater) {
      const isOurs = (line: string): boolean =>
        isSharedLog(path) ? sessionOfLine(line) !== undefined : isDrawnFromSession(file) && line.startsWith(">");
      const uncut = text;
      text = withoutLinks(text, this.deadLinks(path, live));
      if ((file.date ?? 0) <= this.forgotten.latest && !this.phrases.holds(file.title)) {
        // A trigger goes whole, since what would be left of it matches nothing.
        text = withoutTriggers(text, (item) => this.forgotten.censor(item, 0) !== item);
        text = withoutPhrases(text, this.phrases, isOurs);
      }
      text = stillOurs(uncut, text);
      const project = projectOfIndex(path);
      if (project && this.forgotten.projectUntil({ name: project }) > 0) return this.laterPartOfIndex(text, path, live);
    }
    if (text === before) return text;
    if (isDailyLog(path) && isBlank(text)) return null;
    return withoutEmptiedSections(before, text);
  }

  private scrubSessionLines(text: string, isLater: boolean, isDead: (target: string) => boolean): string {
    return text.replace(/^(.+)(\r?\n|$)/gm, (whole, line: string, end: string) => {
      const session = sessionOfLine(line);
      if (this.forgotten.hasSession(session)) return "";
      if (isLater || !session) return whole;
      const linked = withLabelsCensored(withoutNoteLinks(line, isDead), this.forgotten);
      if (!this.forgotten.touches(session)) return linked + end;
      return withStoryCensored(linked, this.forgotten, this.ofForks.touches(session)) + end;
    });
  }

  private scrubSnapshot(text: string, isLater: boolean): string {
    const { forgotten } = this;
    const isProject = (name: string): boolean =>
      projectsOf(this.context.vault)(name) || forgotten.projectUntil({ name }) > 0;
    const gone = readSnapshot(text, isProject).filter(({ text: fact, project, session, time = 0, isHeading }) => {
      if (forgotten.hasSession(session)) return true;
      if (isLater) return false;
      const until = project ? forgotten.projectUntil({ name: project }) : 0;
      return (until > 0 && time <= until) || (!isHeading && forgotten.censor(fact, time) !== fact);
    });
    return withoutLines(text, gone);
  }

  /** Another machine may have logged sessions since, and written notes. They are all that stays. */
  private laterPartOfIndex(text: string, path: string, live: LiveNotes): string | null {
    const bodyStart = findFrontmatter(text)?.bodyStart ?? 0;
    const lines = text.slice(bodyStart).split(/\r?\n/);
    const sessions = lines.filter(loggedSessionOf);
    if (sessions.length === 0) return null;
    const links = findLinks(lines.join("\n")).filter((target) => !isDailyLog(target) && live.hasFile(target, path));
    const notes = links.map((target) => `- [[${target}]]\n`).join("");
    return `${text.slice(0, bodyStart)}\n## Notes\n\n${notes}${notes && "\n"}## Sessions\n\n${sessions.join("\n")}\n`;
  }
}
