import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../config/context.js";
import { shortenPath } from "../../config/folders.js";
import { oneLine } from "../../core/text.js";
import { withDayNames } from "../../notes/day-names.js";
import { findNote, vaultHolding } from "../../notes/open-note.js";
import { requireFolder } from "../../search/fresh-index.js";
import { addressOf, asObsidianSpells, obsidianVaults, VAULT_MANAGER_ADDRESS } from "../../setup/obsidian.js";
import type { Invocation } from "../command.js";

/** An opener may stay until Obsidian is closed, so one that has not failed by then has done its work. */
const OPENER_WAIT_MS = 1500;

function launch({ env }: Context, address: string): Promise<boolean> {
  const opener = spawn(process.platform === "darwin" ? "open" : "xdg-open", [address], {
    env,
    detached: true,
    stdio: "ignore",
  });
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, OPENER_WAIT_MS, true);
    const end = (code: unknown): void => {
      clearTimeout(timer);
      resolve(code === 0);
    };
    opener.on("error", end).on("exit", end).unref();
  });
}

export default async function open({ context: own, args: [name], output }: Invocation): Promise<void> {
  const context = name === undefined ? own : vaultHolding(own, name);
  const { vault, folders } = context;
  requireFolder(context);
  const home = existsSync(join(vault, "Home.md")) ? "Home.md" : "";
  const path = join(
    vault,
    name === undefined ? home : await withDayNames(context, name, (found) => findNote(context, found)),
  );
  const vaults = obsidianVaults(folders);
  const known = asObsidianSpells(path, vaults);
  const address = addressOf(known ?? path);
  // Obsidian answers an address outside its vaults with an error. Where we find no list, it may still know the folder.
  const needsAdding = !known && vaults.length > 0;
  const opened = (await launch(context, needsAdding ? VAULT_MANAGER_ADDRESS : address)) && !needsAdding;
  output.result({ path, address, opened }, () => [address]);
  const folder = oneLine(shortenPath(vault, folders.home));
  if (!known) output.note(`The first time, choose "Open folder as vault" in Obsidian, and pick ${folder}.`);
  else if (!opened) output.note("Obsidian could not be started from here. Open that address in a browser.");
}
