import { quotesOf } from "../vault/note-text.js";
import { readOpenItems } from "../vault/open-items.js";
import { lettersOf } from "../vault/text-marks.js";
import { originOf, sentencesIn } from "./note-marks.js";
import { isSharedLog, type VaultFile } from "./vault-files.js";

/** Text that the remaining notes contain cannot identify a forgotten note. */
export class RemainingNotes {
  readonly notes: VaultFile[];
  private readonly titles: Set<string>;
  private readonly titleLetters: string;
  private readonly texts: Set<string>;
  private readonly byOrigin = new Map<string, VaultFile[]>();
  private readonly originLetters = new Map<string, string>();

  constructor(files: VaultFile[], gone: Iterable<VaultFile>) {
    const isGone = new Set(gone);
    this.notes = files.filter((file) => !isGone.has(file) && !isSharedLog(file.path) && !readOpenItems(file.text));
    this.titles = new Set(this.notes.map(({ title }) => lettersOf(title)));
    this.titleLetters = [...this.titles].join(" ");
    this.texts = new Set(this.notes.flatMap((note) => [...sentencesIn(note), ...quotesOf(note.body)].map(lettersOf)));
    for (const note of this.notes) {
      for (const key of originsOf(note)) this.byOrigin.get(key)?.push(note) ?? this.byOrigin.set(key, [note]);
    }
  }

  hasTitle(title: string): boolean {
    return this.titles.has(lettersOf(title));
  }

  hasInTitle(text: string): boolean {
    return this.titleLetters.includes(lettersOf(text));
  }

  lacking(texts: string[]): string[] {
    return texts.filter((text) => !this.texts.has(lettersOf(text)));
  }

  /** One such text, even inside a longer sentence, is enough to take a note of the same date or session for this one. */
  onlyIn(note: VaultFile, texts: string[]): string[] {
    const kin = originsOf(note).map((key) => this.lettersFrom(key));
    return this.lacking(texts).filter((text) => !kin.some((letters) => letters.includes(lettersOf(text))));
  }

  private lettersFrom(origin: string): string {
    const letters =
      this.originLetters.get(origin) ?? (this.byOrigin.get(origin) ?? []).map(({ body }) => lettersOf(body)).join(" ");
    this.originLetters.set(origin, letters);
    return letters;
  }
}

const originsOf = (note: VaultFile): string[] => [originOf(note) ?? [], note.sessionId ?? []].flat();
