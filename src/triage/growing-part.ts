import type { DigestPart } from "../agents/digest-part.js";
import type { Passage } from "../archive/turns.js";
import { GAP } from "./command-output.js";

/** The tags around each passage take this many characters. */
export const PASSAGE_OVERHEAD = 26;
/** A shorter line, such as a heading, recurs by chance. */
const MIN_REPEATED_CHARS = 20;
const EDITED = /^Edited [^\n]*$/;
const GAPS = /\[…\](?:\n(?:.{0,19}\n)*?\[…\])+/g;

/** A part of a digest, while passages are added to it. */
export class GrowingPart {
  readonly part: DigestPart = { passages: [], files: [], edited: [], testsPass: false, committed: false };
  size = 0;
  /** This gives the draft in which each line last stood. */
  private readonly drafts = new Map<string, Passage>();

  /** A draft is a document or a report. Its lines give way to a later copy, so a plan is read once, in its last form. */
  add(passage: Passage, isDraft: boolean): void {
    const last = this.part.passages.at(-1);
    if (last?.speaker === "tool" && passage.speaker === "tool") {
      if (last.text === passage.text) return;
      if (EDITED.test(last.text) && EDITED.test(passage.text)) {
        this.rewrite(last, `${last.text}, ${passage.text.slice("Edited ".length)}`);
        return;
      }
    }
    if (isDraft || (passage.speaker !== "tool" && this.drafts.size > 0)) this.takeOverLines(passage, isDraft);
    this.part.passages.push(passage);
    this.size += passage.text.length + PASSAGE_OVERHEAD;
  }

  private rewrite(passage: Passage, text: string): void {
    this.size += text.length - passage.text.length;
    passage.text = text;
  }

  private takeOverLines(passage: Passage, isDraft: boolean): void {
    const all = passage.text.split("\n").slice(passage.speaker === "tool" ? 1 : 0);
    const lines = new Set(all.filter((line) => line.length >= MIN_REPEATED_CHARS));
    for (const draft of new Set([...lines].flatMap((line) => this.drafts.get(line) ?? []))) {
      const rest = draft.text.split("\n").map((line) => (lines.has(line) ? GAP : line));
      this.rewrite(draft, rest.join("\n").replace(GAPS, GAP));
    }
    for (const line of lines) {
      if (isDraft) this.drafts.set(line, passage);
      else this.drafts.delete(line);
    }
  }
}
