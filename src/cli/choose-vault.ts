import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { confirm, isCancel, select, text } from "@clack/prompts";
import type { Context } from "../config/context.js";
import { expandPath, shortenPath } from "../config/folders.js";
import { MementoError } from "../core/errors.js";
import { isInside, realPath, statOf } from "../core/files.js";
import { oneLine } from "../core/text.js";
import { isWritable } from "../core/writable.js";
import { usableObsidianVaults } from "../setup/obsidian.js";
import { findOuterRepository } from "../setup/outer-repository.js";
import { hasVaultMarker } from "../vault/identity.js";

const OFFERED_VAULTS = 5;
const ELSEWHERE = "";

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (!isCancel(answer)) return answer as Exclude<Answer, symbol>;
  throw new MementoError("bad-input", "Nothing was installed", "Run it again when you are ready.");
}

/** A vault that is there already, as one that another machine's Obsidian has synced, comes first. */
function places({ vault, folders }: Context): { value: string; label: string }[] {
  const place = (value: string, what: string) => ({
    value,
    label: oneLine(`${shortenPath(value, folders.home)} (${hasVaultMarker(value) ? "your Memento vault" : what})`),
  });
  const inObsidian = usableObsidianVaults(folders)
    .map((root) =>
      place(hasVaultMarker(root) ? root : join(root, "Memento"), `in your Obsidian vault ${basename(root)}`),
    )
    .filter(({ value }) => value !== vault);
  return [place(vault, "a vault of its own"), ...inObsidian]
    .sort((a, b) => Number(hasVaultMarker(b.value)) - Number(hasVaultMarker(a.value)))
    .slice(0, OFFERED_VAULTS + 1);
}

function whyUnfit(folder: string, home: string): string | undefined {
  if (isInside(realPath(folder), realPath(home)))
    return "Name a folder for the notes alone, such as ~/Documents/memento.";
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!statOf(nearest)?.isDirectory()) return `${shortenPath(nearest, home)} is a file.`;
  return isWritable(nearest) ? undefined : `${shortenPath(nearest, home)} cannot be written to.`;
}

async function askForFolder({ folders: { home } }: Context): Promise<string> {
  // A folder that is dragged into a terminal comes in quotes, or with backslashes.
  const folderOf = (typed = ""): string =>
    expandPath(typed.trim().replace(/^(["'])(.*)\1$|\\(.)/g, "$2$3") || "~", home, ".");
  const validate = (typed: string | undefined) => whyUnfit(folderOf(typed), home);
  return folderOf(answered(await text({ message: "Which folder?", validate, output: process.stderr })));
}

/** Nothing has changed when this returns or throws. `mustBeApart` is for a vault that will sync by itself. */
export async function chooseVault(
  context: Context,
  mustBeApart: boolean,
): Promise<{ context: Context; keepApart: boolean }> {
  const options = [...places(context), { value: ELSEWHERE, label: "Another folder" }];
  const picked = answered(await select({ message: "Where should your notes go?", options, output: process.stderr }));
  const vault = picked === ELSEWHERE ? await askForFolder(context) : picked;
  const chosen = { ...context, vault, ownVault: vault };
  const outer = mustBeApart ? undefined : await findOuterRepository(chosen);
  if (!outer || outer.tracksFolder) return { context: chosen, keepApart: mustBeApart };
  const root = oneLine(shortenPath(outer.root, context.folders.home));
  const message = `${root} is a git repository. Keep Memento's notes out of its commits and pushes?`;
  return { context: chosen, keepApart: answered(await confirm({ message, output: process.stderr })) };
}
