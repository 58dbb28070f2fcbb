import { existsSync, lstatSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { readRecord, writeRecord } from "../core/files.js";
import { VERSION } from "../core/package.js";
import { type Folders, settingsFiles } from "./folders.js";
import type { Settings } from "./settings.js";

const CACHE_FORMAT = 1;

function stamp(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false }) ?? lstatSync(path, { throwIfNoEntry: false });
    return stats ? `${path}:${stats.ino}:${stats.size}:${stats.ctimeMs}` : "";
  } catch {
    return `${path}:unreadable`;
  }
}

/**
 * The validated settings come from a JSON copy while no settings file has changed, since parsing YAML would double a
 * hook's time.
 */
export async function loadSettings(folders: Folders): Promise<Settings> {
  const files = settingsFiles(folders);
  const path = join(folders.cache, "settings.json");
  // Another build may have other settings and defaults.
  const source = [VERSION, ...[dirname(import.meta.filename), ...files].map(stamp)].join("|");
  try {
    const cached = readRecord<{ source: string; settings: Settings }>(path, CACHE_FORMAT);
    if (cached?.source === source) return cached.settings;
  } catch {
    // An unreadable copy is made again.
  }
  const { usableSettings } = await import("./read-settings.js");
  const settings = usableSettings(files, folders.home);
  // A file can become readable without changing.
  if (settings.unreadable) return settings;
  try {
    // Before the first install, capture or index, a dry run or a look must leave no trace.
    if ([folders.data, folders.state, folders.cache].some((folder) => existsSync(folder)))
      writeRecord(path, CACHE_FORMAT, { source, settings });
  } catch {
    // Without the copy we are only slower.
  }
  return settings;
}
