import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import type { Folders } from "../config/folders.js";
import { isInside, isObject, parseJsonObject, realPath } from "../core/files.js";
import { peek } from "../core/repository.js";
import { isWritable } from "../core/writable.js";

/** Obsidian keeps its list of vaults in one of these: on Linux, as a Flatpak, as a Snap, and on macOS. */
const listFiles = ({ home, settingsFile }: Folders): string[] =>
  [
    dirname(dirname(settingsFile)),
    join(home, ".var/app/md.obsidian.Obsidian/config"),
    join(home, "snap/obsidian/current/.config"),
    join(home, "Library/Application Support"),
  ].map((folder) => join(folder, "obsidian/obsidian.json"));

/** The folders that Obsidian knows as vaults, as it spells them. The one that was opened last comes first. */
export function obsidianVaults(folders: Folders): string[] {
  const paths = listFiles(folders)
    .map((file) => parseJsonObject(peek(file) ?? "")?.vaults)
    .flatMap((vaults) => (isObject(vaults) ? Object.values(vaults).filter(isObject) : []))
    .sort((a, b) => (Number(b.ts) || 0) - (Number(a.ts) || 0))
    .flatMap(({ path }) => (typeof path === "string" && isAbsolute(path) && !path.includes("\0") ? path : []));
  return [...new Set(paths)];
}

/** Obsidian goes on listing a vault that was deleted, and its own demo vault, which it wipes at each start. */
export const usableObsidianVaults = (folders: Folders): string[] =>
  obsidianVaults(folders).filter(
    (path) => !path.endsWith("/Obsidian Sandbox") && existsSync(join(path, ".obsidian")) && isWritable(path),
  );

/** Obsidian follows no symlink to find a file's vault. The result is undefined if none of `vaults` holds the file. */
export function asObsidianSpells(file: string, vaults: string[]): string | undefined {
  const holders = vaults.filter((vault) => isInside(realPath(vault), realPath(file)));
  const [nearest] = holders.sort((a, b) => realPath(b).length - realPath(a).length);
  return nearest && join(nearest, relative(realPath(nearest), realPath(file)));
}

export const VAULT_MANAGER_ADDRESS = "obsidian://choose-vault";

export const addressOf = (file: string): string => `obsidian://open?path=${encodeURIComponent(file)}`;
