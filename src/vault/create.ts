import { existsSync, mkdirSync } from "node:fs";
import type { Context } from "../config/context.js";
import { readInstallRecord } from "../config/install-record.js";
import { MementoError } from "../core/errors.js";
import { listFolder, realPath } from "../core/files.js";
import { findRepository } from "../core/repository.js";
import { type CommitResult, commitPending } from "./commit.js";
import { holdExistingNotes } from "./existing-notes.js";
import { gitIn } from "./git.js";
import { restoreHold } from "./held-back.js";
import { hasVaultMarker, VAULT_MARKER } from "./identity.js";
import { missingVault, refuseEmptyMountPoint, rememberVault } from "./presence.js";
import { copyTemplate, upgradeTemplate } from "./template.js";
import { writeNewVault } from "./writer.js";

/** A repository around the vault is used, unless it ignores the vault or holds the dotfiles, which are often public. */
export async function hasRepository({ vault, folders, env }: Context): Promise<boolean> {
  const repository = findRepository(vault, folders.home);
  if (!repository || repository.root === realPath(vault)) return repository !== undefined;
  const ignored = await gitIn(vault, env)(["status", "--porcelain", "--ignored=matching", "--", VAULT_MARKER]);
  return !ignored.startsWith("!!");
}

/**
 * The folder becomes a vault in a git repository. Existing files stay as they are, and the template is copied only
 * once.
 */
export async function createVault(context: Context): Promise<CommitResult> {
  mkdirSync(context.vault, { recursive: true, mode: 0o700 });
  holdExistingNotes(context);
  if (!hasVaultMarker(context.vault)) {
    await writeNewVault({ ...context, ownVault: context.vault }, (writer) => {
      writer.describe("Set up the Memento vault");
      copyTemplate(writer);
      restoreHold(writer.context);
    });
  }
  rememberVault(context);
  await upgradeTemplate(context);
  if (!(await hasRepository(context))) await gitIn(context.vault, context.env, ["init.defaultBranch=main"])(["init"]);
  return commitPending(context);
}

/** Only the user's own vault is created when it is first needed, since any other name may be a typo. */
export function requireNamedFolder({ vault, ownVault }: Context): void {
  if (vault === ownVault || existsSync(vault)) return;
  throw new MementoError("no-vault", `There is no folder ${vault}`, "Create it, or check --dir.");
}

/**
 * Call this before a write. An installed vault that is gone may be on an unmounted disk, so it is not created again.
 */
export async function ensureVault(context: Context): Promise<void> {
  const { vault, ownVault, folders } = context;
  refuseEmptyMountPoint(context);
  const exists = existsSync(vault);
  if (exists && (vault !== ownVault || listFolder(vault).length > 0)) return;
  if (readInstallRecord(folders)?.vault === vault) throw missingVault(context);
  requireNamedFolder(context);
  await createVault(context);
}
