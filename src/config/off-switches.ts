import { join } from "node:path";
import { isInside, readRecord, realPath, writeRecord } from "../core/files.js";
import { findRepository } from "../core/repository.js";
import type { Context } from "./context.js";
import { expandPath, type Folders } from "./folders.js";

const PAUSES_FORMAT = 1;

/** Set for the model that the worker runs, so that its session is not captured in turn. */
export const WORKER_GUARD = "MEMENTO_WORKER";

export interface Pause {
  from: number;
  to?: number;
}

const pausesPath = (folders: Folders): string => join(folders.state, "pauses.json");

/** Past pauses are kept: what was said during one stays out of later sweeps and imports. */
export function readPauses(folders: Folders): Pause[] {
  return readRecord<{ pauses: Pause[] }>(pausesPath(folders), PAUSES_FORMAT)?.pauses ?? [];
}

export function isPaused(folders: Folders): boolean {
  return readPauses(folders).some((pause) => pause.to === undefined);
}

export function fallsInPause(pauses: Pause[], time: number): boolean {
  return pauses.some(({ from, to = Infinity }) => time >= from && time <= to);
}

/** Answers whether anything changed. */
export function setPaused(folders: Folders, paused: boolean): boolean {
  if (isPaused(folders) === paused) return false;
  const now = Date.now();
  const pauses = readPauses(folders).map(({ from, to = now }): Pause => ({ from, to }));
  writeRecord(pausesPath(folders), PAUSES_FORMAT, { pauses: paused ? [...pauses, { from: now }] : pauses });
  return true;
}

function covers(rule: string, path: string): boolean {
  if (!rule.includes("*")) return isInside(rule, path);
  const source = rule
    .replace(/[.+?^${}()|[\]\\]/g, "\\$&")
    .replace(/\/\*\*(?=\/|$)|\*+/g, (wildcard) => (wildcard.startsWith("/") ? "(?:/.*)?" : "[^/]*"));
  return new RegExp(`^${source}(?:/|$)`).test(path);
}

/** Whether `path` lies in an excluded folder: as written, through symlinks, or as a worktree of an excluded repository. */
export function isExcluded({ settings, folders }: Context, path: string): boolean {
  if (settings.exclude.length === 0) return false;
  const rules = settings.exclude
    // `exclude: ~/a, ~/b` is one text to YAML.
    .flatMap((rule) => (rule.includes(",") ? [rule, ...rule.split(/ *, */).filter(Boolean)] : rule))
    .map((rule) => expandPath(rule, folders.home, rule.startsWith("**") ? "/" : folders.home))
    .flatMap((rule) => [rule, realPath(rule)]);
  const paths = [path, realPath(path), findRepository(path, folders.home)?.mainRoot ?? path];
  return rules.some((rule) => paths.some((candidate) => covers(rule, candidate)));
}

export type OffReason = "worker" | "disabled" | "paused" | "excluded";

/** Why Memento neither captures nor recalls here and now, if it does not. */
export function whyOff(context: Context, ...paths: (string | undefined)[]): OffReason | undefined {
  const { env, folders } = context;
  const known = paths.filter((path) => path !== undefined);
  if (env[WORKER_GUARD] || known.some((path) => isModelFolder(folders, path))) return "worker";
  if (env.MEMENTO_DISABLE && !/^(0|false|no|off)$/i.test(env.MEMENTO_DISABLE)) return "disabled";
  if (isPaused(folders)) return "paused";
  return known.some((path) => isExcluded(context, path)) ? "excluded" : undefined;
}

/** The empty folder in which the worker runs its model. It marks that session even when the guard variable is lost. */
export const modelFolder = (folders: Folders): string => join(folders.state, "model");

export function isModelFolder(folders: Folders, path: string): boolean {
  return path.endsWith("/model") && realPath(path) === realPath(modelFolder(folders));
}
