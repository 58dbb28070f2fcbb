import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { type Environment, findFolders } from "../config/folders.js";
import { settingsSchema } from "../config/settings.js";
import { listFolder } from "../core/files.js";
import { packagePath } from "../core/package.js";
import { gitIn } from "../vault/git.js";

export const sampleSession = (): string => packagePath("sample", "session.jsonl");

/** The demo has a home of its own in `folder`, so none of the user's settings, state or models take part. */
export function scratchContext(folder: string, { PATH, TZ }: Environment): Context {
  const env = { PATH, TZ, HOME: folder };
  const vault = join(folder, "memento");
  return {
    env,
    folders: findFolders(env),
    settings: settingsSchema.parse({ llm_backend: "offline" }),
    vault,
    ownVault: vault,
  };
}

export async function readDemoVault({ vault, env }: Context, notePaths: string[]) {
  const read = (path: string) => ({ path, text: readFileSync(join(vault, path), "utf8") });
  const [log = ""] = listFolder(join(vault, "fleeting")).filter((name) => name.endsWith(".md"));
  const { path, text } = read(`fleeting/${log}`);
  return {
    log: path,
    line: text.trim().split("\n").at(-1) ?? "",
    notes: notePaths.map(read),
    commit: (await gitIn(vault, env)(["log", "-1", "--name-status", "--format=%h %s"])).trim(),
  };
}
