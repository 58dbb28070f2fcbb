/* The library's public types. They are published as they stand, so they import nothing. */

export interface VaultOptions {
  /** A folder of Markdown. Default: the user's vault, found as the `memento` command finds it. */
  dir?: string;
  /** What the program works on: a project's name, or the absolute path of its checkout. Default: no project. */
  project?: string;
}

export interface SearchOptions {
  /** Default: 10. */
  limit?: number;
  /** Only notes with all of these. */
  tags?: string[];
  folder?: string;
  type?: string;
  /** Only this project's notes. Without it, those of the vault's own project merely rank first. */
  project?: string;
  source?: string;
  /** A date such as `2026-01-31`, or an age such as `7d`. */
  since?: string;
}

export interface SearchResult {
  id: string;
  /** Relative to the vault. */
  path: string;
  title: string;
  folder: string;
  tags: string[];
  type: string | null;
  project: string | null;
  source: string | null;
  /** The ids of the notes that it links to. */
  links: string[];
  backlinks: string[];
  /** ISO 8601. */
  created: string;
  modified: string;
  preview: string;
  score: number;
  /** The folder, for a note from `extra_vaults`. */
  vault?: string;
}

export interface Recall {
  /** Ready to put before the prompt. Empty unless a note clearly bears on it. */
  text: string;
  notes: { id: string; path: string; title: string; vault?: string }[];
}

/** A proposed note. */
export interface Draft {
  title: string;
  body: string;
  type?: "decision" | "discovery" | "pattern" | "bugfix" | "tool";
  tags?: string[];
  /** 1 speculative, 2 observed, 3 confirmed, 4 shipped, 5 established. */
  certainty?: number;
  /** What would have to change for the note to be wrong. */
  validity_context?: string;
  /** Verbatim quotes. */
  evidence?: string[];
  /** Relative to the project's repository. */
  files?: string[];
  /** The names of other notes. */
  related?: string[];
  supersedes?: string;
}

export interface SavedNote {
  path: string;
  title: string;
  /** False when the very same note was there already. */
  created: boolean;
  /** Why the note, though written, waits for a later commit. */
  warning?: string;
}

/** What `betaMemoryTool` of the Anthropic SDK takes. Paths start with `/memories`. */
export interface MemoryHandlers {
  view(command: { path: string; view_range?: number[] }): Promise<string>;
  create(command: { path: string; file_text: string }): Promise<string>;
  str_replace(command: { path: string; old_str: string; new_str: string }): Promise<string>;
  insert(command: { path: string; insert_line: number; insert_text: string }): Promise<string>;
  delete(command: { path: string }): Promise<string>;
  rename(command: { old_path: string; new_path: string }): Promise<string>;
}

export interface Vault {
  /** The vault's folder. */
  readonly path: string;
  /** The best matches, best first. */
  search(query: string, options?: SearchOptions): Promise<SearchResult[]>;
  /** The few notes that a prompt should be given, as the prompt hook would choose them. */
  recall(prompt: string): Promise<Recall>;
  /** Validates, redacts, links, writes and commits one note. */
  save(draft: Draft): Promise<SavedNote>;
  /** `core/`, `memory.md` and the project's recent work, as plain text for any provider. Empty if there is none. */
  systemPrompt(): Promise<string>;
  /** Handlers for the Anthropic memory tool, confined to one folder of the vault. Default: `agent-memory`. */
  memoryHandlers(folder?: string): MemoryHandlers;
}
