import { join } from "node:path";
import { isInside, readRecord, realPath, writeRecord } from "../core/files.js";
import { memoize } from "../core/memoize.js";
import { inMainCheckouts, repositoriesAround } from "../core/nested-repositories.js";
import { repositoryAt } from "../core/repository.js";
import type { Context } from "./context.js";
import { expandPath, type Folders } from "./folders.js";
import { isUnreadable } from "./unreadable.js";

const PAUSES_FORMAT = 1;

/** This variable is set for the model that the worker runs, so that its session is not captured in turn. */
export const WORKER_GUARD = "MEMENTO_WORKER";

export interface Pause {
  from: number;
  to?: number;
  /** When this is true, what each transcript gained during the pause is marked too. */
  isMeasured?: boolean;
}

export const pausesPath = (folders: Folders): string => join(folders.state, "pauses.json");

const storedPauses = (folders: Folders): Pause[] =>
  readRecord<{ pauses: Pause[] }>(pausesPath(folders), PAUSES_FORMAT)?.pauses ?? [];

const storePauses = (folders: Folders, pauses: Pause[]): void =>
  writeRecord(pausesPath(folders), PAUSES_FORMAT, { pauses });

/** Such a pause would hold back sessions that are yet to come, and its transcripts show what it really covered. */
const endsInFuture = ({ to = 0, isMeasured }: Pause): boolean => isMeasured === true && to > Date.now();

/** Past pauses are kept: what was said during one stays out of later sweeps and imports. */
export function readPauses(folders: Folders): Pause[] {
  return storedPauses(folders).filter((pause) => !endsInFuture(pause));
}

/** The caller must be able to trust the clock. */
export function dropFuturePauses(folders: Folders): void {
  if (storedPauses(folders).some(endsInFuture)) storePauses(folders, readPauses(folders));
}

export function isPaused(folders: Folders): boolean {
  return storedPauses(folders).some((pause) => pause.to === undefined);
}

export function fallsInPause(pauses: Pause[], time: number): boolean {
  return pauses.some(({ from, to = Infinity }) => time >= from && time <= to);
}

export function startPause(folders: Folders, from: number): void {
  storePauses(folders, [...storedPauses(folders), { from }]);
}

export function endPause(folders: Folders, isMeasured: boolean): void {
  const ended = (pause: Pause): Pause => (pause.to === undefined ? { ...pause, to: Date.now(), isMeasured } : pause);
  storePauses(folders, storedPauses(folders).map(ended));
}

function covers(rule: string, path: string): boolean {
  if (!rule.includes("*")) return isInside(rule, path);
  const source = rule
    .replace(/[.+?^${}()|[\]\\]/g, "\\$&")
    .replace(/\/\*\*(?=\/|$)|\*+/g, (wildcard) => (wildcard.startsWith("/") ? "(?:/.*)?" : "[^/]*"));
  return new RegExp(`^${source}(?:/|$)`).test(path);
}

/**
 * A path is excluded if it lies in an excluded folder as written, through symlinks, or as a worktree of an excluded
 * repository.
 */
export const isExcluded = (context: Context, path: string): boolean => isAnyExcluded(context, [path]);

/** As `isExcluded` for each of `places`, with the rules and each repository read once. */
export function isAnyExcluded({ settings, folders }: Context, places: string[]): boolean {
  // Any folder may be in a list that cannot be read.
  if (isUnreadable(settings, "exclude")) return places.length > 0;
  if (settings.exclude.length === 0) return false;
  const rules = settings.exclude
    // `exclude: ~/a, ~/b` is one text to YAML.
    .flatMap((rule) => (rule.includes(",") ? [rule, ...rule.split(/ *, */).filter(Boolean)] : rule))
    .map((rule) => expandPath(rule, folders.home, rule.startsWith("**") ? "/" : folders.home))
    .flatMap((rule) => [rule, realPath(rule)]);
  const lookAt = memoize(repositoryAt);
  return [...new Set(places)].some((path) => {
    const paths = [path, realPath(path), ...inMainCheckouts(path, repositoriesAround(path, folders.home, lookAt))];
    return rules.some((rule) => paths.some((candidate) => covers(rule, candidate)));
  });
}

export type OffReason = "worker" | "disabled" | "paused" | "excluded";

/** The result says why Memento neither captures nor recalls here, or is undefined when it is on. */
export function whyOff(context: Context, ...paths: (string | undefined)[]): OffReason | undefined {
  const { env, folders } = context;
  const known = paths.filter((path) => path !== undefined);
  if (env[WORKER_GUARD] || known.some((path) => isModelFolder(folders, path))) return "worker";
  if (env.MEMENTO_DISABLE && !/^(0|false|no|off)$/i.test(env.MEMENTO_DISABLE)) return "disabled";
  if (isPaused(folders)) return "paused";
  return isAnyExcluded(context, known) ? "excluded" : undefined;
}

/** The worker runs its model in this empty folder, which marks that session even when the guard variable is lost. */
export const modelFolder = (folders: Folders): string => join(folders.state, "model");

export function isModelFolder(folders: Folders, path: string): boolean {
  return path.endsWith("/model") && realPath(path) === realPath(modelFolder(folders));
}
