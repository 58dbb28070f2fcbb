import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { listFolder, readRecord, removeFile, statOf, writeRecord } from "../core/files.js";
import { fingerprint } from "../core/fingerprint.js";
import type { Checkout, View } from "./checkout.js";
import { type Fact, formatFact } from "./facts.js";

const FORMAT = 1;
const MAX_ENTRIES = 20_000;

export interface Sighting {
  tip: string;
  /** This machine has since found the branch gone, and has marked its notes. */
  isMissed?: boolean;
}

/** Each note is listed by a hash of its path. */
export type SettledNotes = Record<string, [state: string, until: number, branch: string, ...files: string[]]>;

interface Stored {
  root: string;
  used: number;
  /** These are hashes, so that no text of a note is kept here. The oldest comes first. */
  seen: string[];
  /** This records the branch on which each of our `verified-at` values was set. */
  verdicts: Record<string, string>;
  /** This records how this machine last saw each branch that a note is about, by a hash of its name. */
  branches: Record<string, Sighting>;
  /** This records what the last check saw, by vault and folder. */
  checked: Record<string, { digest: string; watched: string[]; settled?: SettledNotes }>;
}

const folderOf = ({ state }: Folders): string => join(state, "checkouts");
const keyOf = ({ folder, branch }: View, what: string): string => fingerprint(`${folder}\0${branch}\0${what}`);
const contentKey = (view: View, path: string, text: string): string => keyOf(view, `${path}\0${text}`);

/** This machine keeps here what git cannot tell about a checkout and its worktrees, and the vault must not hold. */
export class CheckoutState {
  private readonly path: string;
  private readonly root: string;
  private readonly seen: Set<string>;
  private readonly news = new Set<string>();
  private readonly branches: Stored["branches"];
  private readonly newSightings: Stored["branches"] = {};
  readonly verdicts: Stored["verdicts"];
  readonly checked: Stored["checked"];

  constructor(folders: Folders, { root, repository }: Checkout) {
    const main = repository?.mainRoot ?? root;
    // The worktrees of a bare repository have no main one.
    this.root = statOf(join(main, ".git")) ? main : root;
    this.path = join(folderOf(folders), `${fingerprint(main)}.json`);
    const stored = this.read();
    this.seen = new Set(stored?.seen);
    this.branches = stored?.branches ?? {};
    this.verdicts = stored?.verdicts ?? {};
    this.checked = stored?.checked ?? {};
  }

  private read(): Partial<Stored> | undefined {
    return readRecord<Stored>(this.path, FORMAT);
  }

  /**
   * The state records that a fact holds on disk. If the fact is never committed, nothing else will show that it held.
   */
  witness(view: View, fact: Fact): void {
    if (!view.folder) return;
    this.news.add(keyOf(view, formatFact(fact)));
    const text = fact.kind === "file" && view.tree.read(fact.file);
    if (text) this.news.add(contentKey(view, fact.file, text));
  }

  hasSeen(view: View, fact: Fact): boolean {
    return this.seen.has(keyOf(view, formatFact(fact)));
  }

  /** The result is true if the file at `path` once had exactly this text. */
  hasSeenText(view: View, path: string, text: string): boolean {
    return this.seen.has(contentKey(view, path, text));
  }

  /** The result is the sighting from before this run, so that every note of a branch is judged alike. */
  sightingOf(branch: string): Sighting | undefined {
    return this.branches[fingerprint(branch)];
  }

  recordSighting(branch: string, sighting: Sighting): void {
    this.newSightings[fingerprint(branch)] = sighting;
  }

  /** Saving adds to what another process may have stored meanwhile. */
  save(): void {
    const { seen = [], verdicts, branches } = this.read() ?? {};
    writeRecord(this.path, FORMAT, {
      root: this.root,
      used: Date.now(),
      seen: [...seen.filter((key) => !this.news.has(key)), ...this.news].slice(-MAX_ENTRIES),
      verdicts: Object.fromEntries(Object.entries({ ...verdicts, ...this.verdicts }).slice(-MAX_ENTRIES)),
      branches: Object.fromEntries(Object.entries({ ...branches, ...this.newSightings }).slice(-MAX_ENTRIES)),
      checked: this.checked,
    } satisfies Stored);
  }
}

function records(folders: Folders): (Stored & { path: string })[] {
  return listFolder(folderOf(folders))
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => {
      const path = join(folderOf(folders), name);
      const stored = readRecord<Stored>(path, FORMAT);
      return typeof stored?.root === "string" ? { ...stored, path } : [];
    });
}

/** These are the folders on this machine where projects were worked on. The latest comes first. */
export const knownCheckouts = (folders: Folders): string[] =>
  records(folders)
    .filter(({ root }) => statOf(root)?.isDirectory())
    .sort((a, b) => b.used - a.used)
    .map(({ root }) => root);

/** The checkouts of forgotten projects are dropped. The others lose the names of the files that notes are about. */
export function forgetCheckouts(folders: Folders, isForgotten: (root: string) => boolean): void {
  for (const { path, ...stored } of records(folders)) {
    if (isForgotten(stored.root)) removeFile(path);
    else writeRecord(path, FORMAT, { ...stored, checked: {} });
  }
}
