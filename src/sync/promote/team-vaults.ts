import { basename } from "node:path";
import type { Context } from "../../config/context.js";
import { expandPath } from "../../config/folders.js";
import { MementoError } from "../../core/errors.js";
import { isInside, realPath } from "../../core/files.js";
import { nameKey } from "../../vault/paths.js";
import { hasVault } from "../../vault/presence.js";

/** A team vault is an entry of `extra_vaults`. */
export interface TeamVault {
  name: string;
  vault: string;
}

export function listTeamVaults({ settings, folders, vault: own }: Context): TeamVault[] {
  return settings.extra_vaults
    .map(({ name, path }) => ({ name, vault: expandPath(path, folders.home) }))
    .map(({ name, vault }) => ({ name: name ?? basename(vault), vault }))
    .filter(({ vault }) => !isInside(realPath(own), realPath(vault)));
}

export const isTeamVault = (context: Context): boolean =>
  listTeamVaults({ ...context, vault: context.ownVault }).some(
    ({ vault }) => realPath(vault) === realPath(context.vault),
  );

export function findTeamVault(context: Context, name: string): TeamVault {
  const all = listTeamVaults(context);
  const [team, namesake] = all.filter((entry) => nameKey(entry.name) === nameKey(name));
  if (!team) {
    const hint =
      all.length > 0
        ? `Choose from: ${all.map((entry) => entry.name).join(", ")}.`
        : 'Add it: memento config set extra_vaults "[{path: ~/team-notes, name: team}]"';
    throw new MementoError("not-found", `extra_vaults has no vault named "${name}"`, hint);
  }
  if (namesake) throw new MementoError("bad-input", `Two of extra_vaults are named "${name}"`, "Give each a `name`.");
  if (!hasVault({ ...context, vault: team.vault }))
    throw new MementoError("no-vault", `There is no vault at ${team.vault}`, "Clone the team's vault there.");
  return team;
}
