import type { Settings } from "../config/settings.js";
import { DAY_MS } from "../core/time.js";
import type { NoteCard } from "./candidates.js";
import type { NoteRole } from "./note-role.js";

/** Age reorders notes that match about as well. It never silences one: an old note may be the only one. */
const OLDEST = 0.7;
const BY_ROLE: Record<NoteRole, number> = {
  note: 1,
  withheld: 1,
  "open-work": 0.8,
  structure: 0.5,
  archived: 0.4,
  retired: 0.4,
};
const DOUBTFUL = 0.6;
const BY_PROJECT = { here: 1.25, everywhere: 1, elsewhere: 0.7 };

export interface PriorContext {
  settings: Settings;
  /** The name is in lower case, as the index has it. */
  project?: string;
  now: number;
}

function freshness({ certainty, created }: NoteCard, { settings, now }: PriorContext): number {
  if (!settings.temporal_decay || (certainty ?? 0) >= settings.temporal_decay_certainty_floor) return 1;
  const days = Math.floor(Math.max(0, now - created) / DAY_MS);
  return OLDEST + (1 - OLDEST) * 0.5 ** (days / settings.temporal_decay_half_life);
}

/** The prior scales a note's score for the current place and time, whatever the query. */
export function priorOf(note: NoteCard, viewpoint: PriorContext): number {
  const { project } = viewpoint;
  const place = !project || !note.project ? "everywhere" : note.project === project ? "here" : "elsewhere";
  return BY_PROJECT[place] * BY_ROLE[note.role] * freshness(note, viewpoint) * (note.doubt ? DOUBTFUL : 1);
}
