import type { Context } from "../config/context.js";
import { cut, oneLine } from "../core/text.js";
import type { IndexedVault } from "../search/indexed-vaults.js";
import { withholding } from "../search/withheld.js";
import { isMementoVault } from "../vault/identity.js";
import { SNAPSHOT_PATH } from "../vault/snapshot-facts.js";
import { type Considered, pickNotes } from "./answer.js";
import { type AutoMemory, NO_AUTO_MEMORY } from "./auto-memory.js";
import { type BranchCard, likelyNotes, notesOfBranch, openWork, standingRules } from "./briefing-notes.js";
import { lastSessions } from "./briefing-sessions.js";
import { coreText, fileText, writtenText } from "./briefing-text.js";
import { ageOf, escapeTags, nameOf, noteLines, titleLines } from "./frame.js";
import type { Place } from "./place.js";
import { repeatsLineOf } from "./repeats.js";
import { snapshotText } from "./snapshot.js";

/** These are characters. The titles get what is left of the total, which is under the 10,000 that a hook may give. */
const CAPS = { core: 3000, rules: 2400, openWork: 1200, moreWork: 300, branchNotes: 600, heading: 240, total: 9400 };
const BRANCH_NOTES = 2;
const OPEN_WORK_NOTES = 2;
const HOW_TO_OPEN = "open one by its id with memento_get or `memento cat`";

export interface Briefing {
  body: string;
  considered: Considered[];
}

const section = (heading: string, text: string): string[] =>
  text ? [`[${cut(escapeTags(oneLine(heading)), CAPS.heading)}]\n${text}`] : [];

/** A standing fact often has a note too, from the end of the same session, and so may a line of auto memory. */
function markRepeats(said: string, { names }: AutoMemory, notes: Considered[]): void {
  const isRepeat = repeatsLineOf(said);
  for (const entry of notes) if (names.includes(nameOf(entry)) || isRepeat(entry.note.title)) entry.verdict = "copy";
}

/** The standing rules are one list: memory.md, then the `always` notes. */
export function buildRules(
  context: Context,
  indexedVaults: IndexedVault[],
  place: Place,
  autoMemory = NO_AUTO_MEMORY,
): Briefing & { said: string } {
  const { vault } = context;
  const isWithheld = withholding(context);
  const isOurs = isMementoVault(context);
  const facts =
    isOurs && !isWithheld(SNAPSHOT_PATH) ? snapshotText(vault, fileText(vault, SNAPSHOT_PATH), place.name) : "";
  const isRemembered = repeatsLineOf(autoMemory.text);
  const snapshot = facts
    .split("\n")
    .filter((line) => !(line.startsWith("- ") && isRemembered(line)))
    .join("\n");
  const said = `${snapshot}\n${autoMemory.text}`;
  const considered = indexedVaults.flatMap((indexed) => standingRules(indexed, place));
  for (const entry of considered) entry.isRule = true;
  markRepeats(said, autoMemory, considered);
  const lines = titleLines(pickNotes(considered, { most: Infinity, seen: new Set(), vault }), CAPS.rules);
  const sections = [
    isOurs ? coreText(vault, CAPS.core, isWithheld) : "",
    ...section("Standing rules", [snapshot, lines].filter(Boolean).join("\n")),
  ];
  return { body: sections.filter(Boolean).join("\n\n"), considered, said };
}

/** A session in `place` should know this from the start. `indexedVaults` may be empty: the rest comes from the files. */
export function buildBriefing(
  context: Context,
  indexedVaults: IndexedVault[],
  place: Place,
  now: number,
  autoMemory = NO_AUTO_MEMORY,
): Briefing {
  const { vault, settings } = context;
  const most = settings.briefing_max_notes;
  const rules = buildRules(context, indexedVaults, place, autoMemory);
  const seen = new Set(rules.considered.filter(({ verdict }) => verdict === "injected").map(nameOf));

  const work = indexedVaults.filter((indexed) => !indexed.isExtra).flatMap((indexed) => openWork(indexed, place, now));
  const isOwnWork = work[0]?.note.branch === (place.branch ?? null);
  const open = pickNotes(work, { most: isOwnWork ? OPEN_WORK_NOTES : 1, seen, vault }).map(({ note }) => note);
  const workSection = ({ title, created, path, shownPath, branch }: BranchCard, at: number): string[] =>
    section(
      `Open work${branch ? ` on ${cut(branch, 60)}` : ""}: ${cut(title, 80)} (${ageOf(created, now)}, ${shownPath})`,
      writtenText(vault, path, at === 0 ? CAPS.openWork : CAPS.moreWork),
    );

  const ofBranch = indexedVaults.flatMap((indexed) => notesOfBranch(indexed, place, most));
  const likely = indexedVaults.flatMap((indexed) => likelyNotes(indexed, place, most));
  likely.sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  const notes = [...ofBranch, ...likely.filter((entry) => !ofBranch.some((other) => nameOf(other) === nameOf(entry)))];
  markRepeats(rules.said, autoMemory, notes);
  const picked = pickNotes(notes, { most, seen, vault });
  const newestOfBranch = picked.filter((entry) => ofBranch.includes(entry)).slice(0, BRANCH_NOTES);
  for (const entry of newestOfBranch) entry.isBrief = true;
  const [told, branchLines] = noteLines(newestOfBranch, CAPS.branchNotes, now);

  const sessions = lastSessions(vault, place, withholding(context));
  const story = [
    rules.body,
    ...(isOwnWork ? open.flatMap(workSection) : []),
    ...section(`Last sessions on ${place.branch}`, sessions.own),
    ...section(`Notes from ${place.branch}`, branchLines),
    ...section(`${sessions.own ? "Other" : "Last"} sessions in ${place.name}`, sessions.others),
    ...(isOwnWork ? [] : open.flatMap(workSection)),
  ].filter(Boolean);
  const titled = picked.filter((entry) => !told.includes(entry));
  const titles = titleLines(titled, CAPS.total - CAPS.heading - story.join("\n\n").length);
  for (const entry of titled) if (entry.verdict === "injected") entry.isTitleOnly = true;
  return {
    body: [...story, ...section(`Notes on ${place.name}; ${HOW_TO_OPEN}`, titles)].join("\n\n"),
    considered: [...rules.considered, ...work, ...notes],
  };
}
