import { VAULT_MARKER } from "../vault/identity.js";
import { SNAPSHOT_PATH } from "../vault/snapshot-facts.js";
import { TOMBSTONE_FOLDER } from "../vault/tombstones.js";

export const isMarkdown = (path: string): boolean => /\.md$/i.test(path);
export const isTombstone = (path: string): boolean => path.startsWith(`${TOMBSTONE_FOLDER}/`) && path.endsWith(".json");
export const isProjectIndex = (path: string): boolean => /^projects\/[^/]+\.md$/.test(path);
export const isHidden = (path: string): boolean => /(?:^|\/)(?:\.(?!md$)|node_modules\/)/.test(path);

/** A log is a file that every machine adds lines to. */
export const isLog = (path: string): boolean =>
  path === SNAPSHOT_PATH || isProjectIndex(path) || /^fleeting\/\d{4}-\d\d-\d\d\.md$/.test(path);

/** `sync` commits notes and views, even in the trash, and the vault's own records. */
export function isSynced(path: string): boolean {
  if (path === VAULT_MARKER || isTombstone(path)) return true;
  return /\.(?:md|base)$/i.test(path) && !isHidden(path.replace(/^\.trash\//, ""));
}

const VAULT_SIGN = /^(?:\.memento\.json$|vault-identity\.json$|\.obsidian\/)/;
const BESIDE_NOTES = /^(?:LICEN[CS]E|README)|\.(?:png|jpe?g|gif|svg|webp|pdf|canvas)$/i;

/** The result is a file which shows that the repository is not a vault. */
export function findNonVaultFile(paths: string[]): string | undefined {
  if (paths.some((path) => VAULT_SIGN.test(path))) return undefined;
  return paths.find((path) => !isSynced(path) && !isHidden(path) && !BESIDE_NOTES.test(path));
}
