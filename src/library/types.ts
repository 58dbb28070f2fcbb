/* These are the library's public types. They are published as they stand, so they import nothing. */

export interface VaultOptions {
  /** This is a folder of Markdown. The default is the user's vault, found as the `memento` command finds it. */
  dir?: string;
  /**
   * The program works on this project, given by name or by the absolute path of its checkout. The default is no
   * project.
   */
  project?: string;
}

export interface SearchOptions {
  /** The default is 10. */
  limit?: number;
  /** A note must have all of these tags. */
  tags?: string[];
  folder?: string;
  type?: string;
  /** Only this project's notes are found. Without it, those of the project given to `openVault` merely rank first. */
  project?: string;
  source?: string;
  /** This is a date such as `2026-01-31`, or an age such as `7d`. */
  since?: string;
}

export interface SearchResult {
  id: string;
  /** The path is relative to the vault. */
  path: string;
  title: string;
  folder: string;
  tags: string[];
  type: string | null;
  project: string | null;
  source: string | null;
  /** The note links to the notes with these ids. */
  links: string[];
  backlinks: string[];
  /** The time is in ISO 8601 format. */
  created: string;
  modified: string;
  preview: string;
  score: number;
  /** A note from `extra_vaults` has the folder of its vault here. */
  vault?: string;
}

export interface Recall {
  /** The text is ready to put before the prompt. It is empty unless a note clearly bears on the prompt. */
  text: string;
  notes: { id: string; path: string; title: string; vault?: string }[];
}

/** A draft is a proposed note. */
export interface Draft {
  title: string;
  body: string;
  type?: "decision" | "discovery" | "pattern" | "bugfix" | "tool";
  tags?: string[];
  /** The levels are 1 speculative, 2 observed, 3 confirmed, 4 shipped and 5 established. */
  certainty?: number;
  /** This says what would have to change for the note to be wrong. */
  validity_context?: string;
  /** The quotes are verbatim. */
  evidence?: string[];
  /** The paths are relative to the project's repository. */
  files?: string[];
  /** The claim ends with these names, paths or dependency versions of the repository. An empty list says that none can end it. */
  depends_on?: string[];
  /** These are the names of other notes. */
  related?: string[];
  /** The note of this name is revised in place, unless a person has edited its wording. */
  amends?: string;
  supersedes?: string;
  /** A rule for how to work is given at the start of every session in its project. */
  always?: boolean;
  /** A cue is how someone who does not know the note would ask. */
  cues?: string[];
  /** The note is recalled at a shell command that begins with one of these. */
  on_command?: string[];
  /** The note is recalled at an edit of a file that matches one of these globs, relative to the repository. */
  on_edit?: string[];
  /** The note is recalled at a failure that holds one of these texts. */
  on_error?: string[];
}

export interface SavedNote {
  path: string;
  title: string;
  /** This is false when the very same note was there already. */
  created: boolean;
  /** This says why the note, though written, waits for a later commit. */
  warning?: string;
}

/** `betaMemoryTool` of the Anthropic SDK takes these handlers. Paths start with `/memories`. */
export interface MemoryHandlers {
  view(command: { path: string; view_range?: number[] }): Promise<string>;
  create(command: { path: string; file_text: string }): Promise<string>;
  str_replace(command: { path: string; old_str: string; new_str: string }): Promise<string>;
  insert(command: { path: string; insert_line: number; insert_text: string }): Promise<string>;
  delete(command: { path: string }): Promise<string>;
  rename(command: { old_path: string; new_path: string }): Promise<string>;
}

export interface Vault {
  /** This is the vault's folder. */
  readonly path: string;
  /** The best match comes first. */
  search(query: string, options?: SearchOptions): Promise<SearchResult[]>;
  /** The result holds the few notes that a prompt should be given, as the prompt hook would choose them. */
  recall(prompt: string): Promise<Recall>;
  /** The draft is validated, redacted, linked, written and committed as one note. */
  save(draft: Draft): Promise<SavedNote>;
  /**
   * The prompt holds `core/`, `memory.md` and the project's recent work, as plain text for any provider. It is empty if
   * there is none.
   */
  systemPrompt(): Promise<string>;
  /**
   * The handlers serve the Anthropic memory tool, and are confined to one folder of the vault. The default is
   * `agent-memory`.
   */
  memoryHandlers(folder?: string): MemoryHandlers;
}
