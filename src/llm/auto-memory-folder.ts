import { join } from "node:path";
import type { Context } from "../config/context.js";
import { expandPath } from "../config/folders.js";
import { listFolder } from "../core/files.js";
import { loginSettings, projectSettings } from "./claude-settings.js";

export const AUTO_MEMORY_INDEX = "MEMORY.md";
const LONGEST_KEY = 200;

/** Claude Code files what it keeps of a folder under this name. Past 200 characters, it appends a hash of its own. */
export const folderKey = (folder: string): string => folder.replace(/[^A-Za-z0-9]/g, "-").slice(0, LONGEST_KEY);

export const isKeyOf = (name: string, folder: string): boolean => name.slice(0, LONGEST_KEY) === folderKey(folder);

/** The result is the folder that `autoMemoryDirectory` names, if these settings have it. */
export function chosenMemoryFolder({ folders }: Context, settings: Record<string, unknown>): string | undefined {
  const { autoMemoryDirectory: chosen } = settings;
  return typeof chosen === "string" && chosen !== "" ? expandPath(chosen, folders.home) : undefined;
}

/** The result is where a session in `root` has its auto memory, and undefined if that is switched off. */
export function autoMemoryFolder(context: Context, root: string, mainRoot: string): string | undefined {
  const { env, folders } = context;
  const settings = { ...loginSettings(env), ...projectSettings(root) };
  if (settings.autoMemoryEnabled === false || /^(?:1|true|yes|on)$/i.test(env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? ""))
    return undefined;
  const projects = join(folders.claude, "projects");
  const key = folderKey(mainRoot);
  const name = key.length < LONGEST_KEY ? key : listFolder(projects).find((each) => isKeyOf(each, mainRoot));
  return chosenMemoryFolder(context, settings) ?? (name && join(projects, name, "memory"));
}
