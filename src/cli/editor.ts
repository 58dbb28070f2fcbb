import { spawnSync } from "node:child_process";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { resolveInVault } from "../vault/paths.js";

/**
 * The call waits for the person's editor. As in git, the variable is a shell command; the paths are only its arguments.
 */
export function openInEditor({ env, vault }: Context, paths: string[]): void {
  const editor = env.VISUAL || env.EDITOR || "vi";
  const files = paths.map((path) => resolveInVault(vault, path));
  const { status } = spawnSync("/bin/sh", ["-c", `${editor} "$@"`, "editor", ...files], { stdio: "inherit", env });
  if (status !== 0)
    throw new MementoError("bad-input", `The editor (${editor}) failed`, "Set EDITOR to one that works.");
}
