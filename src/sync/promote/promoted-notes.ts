import { createHash } from "node:crypto";
import { localStamp } from "../../core/time.js";
import { isConflictCopy } from "../../search/note-role.js";
import { parseFrontmatter } from "../../vault/frontmatter.js";
import { type Note, readNoteText } from "../../vault/note.js";
import { idOf, listNotePaths } from "../../vault/paths.js";

/* A copy refers to its original by hashes of its name, its title and the copied text. They tell the team nothing. */

export const PROMOTED = "promoted";
const PROMOTED_FORMAT = 1;
const MARK = new RegExp(`^v${PROMOTED_FORMAT}-(\\w+)-(\\w+)-(\\w+)$`);

export interface PromotedNote {
  path: string;
  byName: string;
  byTitle: string;
  /** This is the hash of the body as it was last promoted. */
  content: string;
}

const hash = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 12);

export const contentHash = (body: string): string => hash(body.replaceAll("\r\n", "\n").trim());

/** These are the copies that one author has in a team vault. */
export class PromotedNotes {
  private readonly copies: PromotedNote[];

  constructor(
    team: string,
    private readonly author: string,
    private readonly ownPaths: string[],
  ) {
    this.copies = listNotePaths(team).flatMap((path) => {
      const text = isConflictCopy(path) ? "" : readableText(team, path);
      const mark = text.includes(`${PROMOTED}:`) ? parseFrontmatter(text).properties[PROMOTED] : undefined;
      const [, byName, byTitle = "", content = ""] = MARK.exec(String(mark)) ?? [];
      return byName ? { path, byName, byTitle, content } : [];
    });
  }

  markOf(note: Note, body: string): string {
    return `v${PROMOTED_FORMAT}-${this.nameKey(note, note.path)}-${this.titleKey(note)}-${contentHash(body)}`;
  }

  /** A copy is found by the note's name, or after a move by its title, unless that copy is still another note's. */
  copyOf(note: Note): PromotedNote | undefined {
    const [byName, byTitle] = [this.nameKey(note, note.path), this.titleKey(note)];
    const isOrphan = (copy: PromotedNote): boolean =>
      !this.ownPaths.some((path) => this.nameKey(note, path) === copy.byName);
    return (
      this.copies.find((copy) => copy.byName === byName) ??
      this.copies.find((copy) => copy.byTitle === byTitle && isOrphan(copy))
    );
  }

  private nameKey(note: Note, path: string): string {
    return hash(this.author, this.birthOf(note), idOf(path));
  }

  private titleKey(note: Note): string {
    return hash(this.author, this.birthOf(note), note.title);
  }

  /** The date is taken as written, so that it is the same in every time zone. */
  private birthOf({ date, sessionId }: Note): unknown[] {
    return [date && localStamp(date), sessionId];
  }
}

function readableText(vault: string, path: string): string {
  try {
    return readNoteText(vault, path);
  } catch {
    // A file that is too large or unreadable is not one of our copies.
    return "";
  }
}
