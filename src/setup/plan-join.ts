import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../core/files.js";
import { problemText } from "../core/problem-text.js";
import { repositoryAt } from "../core/repository.js";
import { plural } from "../core/text.js";
import { parseAddress } from "../sync/address.js";
import { type Attendance, Network } from "../sync/network.js";
import { requireSyncable, syncVault } from "../sync/sync.js";
import { createVault, hasRepository } from "../vault/create.js";
import { heldBackRemark, holdExistingNotes } from "../vault/existing-notes.js";
import { gitIn } from "../vault/git.js";
import { hasVaultMarker } from "../vault/identity.js";
import type { Planner } from "./plan.js";

export interface Join {
  /** This remote holds the vault of the user's other machines. */
  url: string;
  attendance: Attendance;
}

/** This plans `install --from`. The notes of a vault that is here already are merged with the remote's. */
export async function planJoin({ context, short, step, remark }: Planner, { url, attendance }: Join): Promise<void> {
  const { vault, env, folders } = context;
  const address = parseAddress(url, folders.home);
  if (hasVaultMarker(vault) && (await hasRepository(context))) requireSyncable(context);
  await new Network(context, address, attendance).read(["ls-remote", "--", address.url, "HEAD"]);
  const description = existsSync(vault)
    ? `Sync the vault in ${short(vault)} with ${address.url}`
    : `Fetch the vault from ${address.url} into ${short(vault)}`;
  step(description, async () => {
    mkdirSync(vault, { recursive: true, mode: 0o700 });
    holdExistingNotes(context);
    const isNew = !repositoryAt(vault);
    if (isNew) await gitIn(vault, env, ["init.defaultBranch=main"])(["init"]);
    // The pull comes first, so that only what the remote lacks is taken from the template.
    const pulled = await syncVault(context, { remote: url, attendance, push: false }).catch((error) => {
      // A leftover `.git` would tie a later install to a remote that was refused.
      if (isNew && listFolder(vault).length === 1) rmSync(join(vault, ".git"), { recursive: true });
      throw error;
    });
    const conflicts = pulled?.conflicts ?? [];
    await createVault(context);
    await syncVault(context, { attendance, onFirstPush: ({ summary }) => remark(summary) }).catch((error) =>
      remark(`Sync waits: ${problemText(error)}`),
    );
    const held = heldBackRemark(context);
    if (held) remark(held);
    if (conflicts.length > 0)
      remark(`${plural(conflicts.length, "file")} differed: \`memento review\` shows both versions.`);
  });
}
