import { readFileSync, statSync } from "node:fs";
import { LIMITS, tooLarge } from "../core/limits.js";
import { resolveInVault } from "./paths.js";

/** This lives apart from the parsers, which `cat` cannot afford to load. */
export function readNoteBytes(vault: string, path: string): Buffer {
  const file = resolveInVault(vault, path);
  if (statSync(file).size > LIMITS.noteBytes) throw tooLarge(path, LIMITS.noteBytes, "Split it into smaller notes.");
  return readFileSync(file);
}
