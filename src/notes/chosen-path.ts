import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { MementoError } from "../core/errors.js";
import { statOf } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { oneLine } from "../core/text.js";
import { resolveInVault } from "../vault/paths.js";

const MAX_NAME_BYTES = 200;
const UNPORTABLE = /[[\]#^|\\:*?"<>`\p{Cc}]|%%/u;

function objectionTo(vault: string, path: string): string | undefined {
  const names = path.split("/");
  const character = UNPORTABLE.exec(path)?.[0];
  if (character) return `${JSON.stringify(character)} breaks links or other systems`;
  if (names.some((name) => name.startsWith(".") || name === "node_modules")) return "it would be hidden";
  if (names.some((name) => name !== name.trim() || name === "")) return "a name in it is empty, or edged with spaces";
  if (names.some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES)) return `it is over ${MAX_NAME_BYTES} bytes`;
  const folders = names.slice(0, -1).map((_, depth) => names.slice(0, depth + 1).join("/"));
  const file = folders.find((folder) => statOf(join(vault, folder))?.isFile());
  if (file) return `${file} is not a folder`;
  return redact(path) === path ? undefined : "it holds a secret";
}

/**
 * A path that someone chose for a new file is normalised. It must stay in the vault, be visible there, and be fit for a
 * link.
 */
export function chosenPath(vault: string, typed: string): string {
  const path = posix.normalize(typed.normalize("NFC"));
  resolveInVault(vault, path);
  const objection = objectionTo(vault, path);
  if (objection)
    throw new MementoError("bad-input", `${oneLine(path)} will not do: ${objection}`, "Choose another name.");
  return path;
}

/** The vault writer follows symbolic links, so it would move the file behind one. */
export function refuseSymlink(vault: string, path: string): void {
  if (lstatSync(join(vault, path)).isSymbolicLink())
    throw new MementoError("bad-input", `${path} is a symbolic link`, "Name the note that it points to.");
}
