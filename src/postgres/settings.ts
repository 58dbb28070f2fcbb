import { basename } from "node:path";
import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { realPath } from "../core/files.js";
import type { Purpose } from "../semantic/query.js";

/*
 * This file reads what the settings ask of the server. Hooks load it, so it imports nothing that could reach a server.
 */

const PREFIX = "postgres:";

export const usesPostgres = ({ settings }: Context): boolean => settings.search_backend === "postgres";

/** The back end is switched on, and no setting says what for. */
export const isServerUnused = (context: Context): boolean => {
  const { postgres_share, postgres_vaults, postgres_archive } = context.settings;
  return usesPostgres(context) && postgres_share.length + postgres_vaults.length === 0 && !postgres_archive;
};

export const NOTHING_SHARED =
  "Nothing is uploaded to PostgreSQL until you share a folder: `memento config set postgres_share FOLDER`.";

/** A share is a folder that the user has chosen to upload, with its name on the server. */
export interface Share {
  vault: string;
  name: string;
}

export function sharesOf({ settings, folders }: Context): Share[] {
  const shares = settings.postgres_share.map(({ path, name }) => {
    const folder = expandPath(path, folders.home);
    return { vault: realPath(folder), name: name ?? basename(folder) };
  });
  return [...new Map(shares.map((share) => [share.vault, share])).values()];
}

export const shareOf = (context: Context, vault: string): Share | undefined =>
  sharesOf(context).find((share) => share.vault === realPath(vault));

/**
 * The result lists the entries of `postgres_vaults` that may be used for `purpose`. Another `--dir` folder stands
 * alone.
 */
export function serverVaults({ settings, vault, ownVault }: Context, purpose: Purpose): string[] {
  if (realPath(vault) !== realPath(ownVault)) return [];
  const wanted = settings.postgres_vaults.filter(({ recall }) => recall || purpose === "search");
  return [...new Set(wanted.map(({ name }) => name))];
}

/** An address stands in the place of a folder for a vault that is not on this machine. */
export const addressOf = (name: string): string => PREFIX + name;
export const isServerAddress = (place: string | undefined): boolean => place?.startsWith(PREFIX) === true;

/** An address looks like `postgres:handbook/notes/a.md`. */
export function parseAddress(address: string): { name: string; path: string } {
  const [name = "", ...path] = address.slice(PREFIX.length).split("/");
  return { name, path: path.join("/") };
}
