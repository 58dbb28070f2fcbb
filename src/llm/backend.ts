import { accessSync, constants } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { Context } from "../config/context.js";
import { type Environment, expandPath } from "../config/folders.js";
import { readInstallRecord } from "../config/install-record.js";
import type { Settings } from "../config/settings.js";
import { requireReadableSettings } from "../config/unreadable.js";
import { MementoError } from "../core/errors.js";
import { statOf } from "../core/files.js";
import { withFallbackModels } from "./fallback-models.js";
import type { Model } from "./model.js";
import { codexModelName } from "./prices.js";

export type Backend = { why: string } & (
  | { name: "offline" }
  | { name: "anthropic-api" }
  /** Without a path the program has gone missing, and jobs wait for it. */
  | { name: "claude" | "codex"; path?: string }
);

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statOf(path)?.isFile() === true;
  } catch {
    return false;
  }
}

/** Relative entries are passed over: they would run a program of whatever project we are in. */
export function findOnPath(env: Environment, program: string): string | undefined {
  return (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, program))
    .find(isProgram);
}

export function findClaude({ env, folders, settings }: Context): string | undefined {
  if (settings.claude_path) return [expandPath(settings.claude_path, folders.home)].find(isProgram);
  const usual = [join(folders.home, ".local/bin/claude"), join(folders.claude, "local/claude")];
  return [readInstallRecord(folders)?.claudePath, findOnPath(env, "claude"), ...usual].find(
    (path) => path && isProgram(path),
  );
}

function findCodex({ env, folders, settings }: Context): string | undefined {
  if (settings.codex_path) return [expandPath(settings.codex_path, folders.home)].find(isProgram);
  // npm puts `codex` beside Node, where a hook's PATH may not lead.
  const usual = [join(folders.home, ".local/bin/codex"), join(dirname(process.execPath), "codex")];
  const recorded = readInstallRecord(folders)?.agents?.find(({ name }) => name === "codex")?.program;
  return [findOnPath(env, "codex"), recorded, ...usual].find((path) => path && isProgram(path));
}

export const INSTALL_HINTS = {
  claude: "Install Claude Code, or set claude_path or llm_backend.",
  codex: "Install the Codex CLI, or set codex_path or another back end.",
};

/** Some work names a back end of its own, which replaces `llm_backend`. */
export function withBackend(context: Context, name: Settings["llm_backend"] | undefined): Context {
  return name ? { ...context, settings: { ...context.settings, llm_backend: name } } : context;
}

export function chooseBackend(context: Context): Backend {
  const { llm_backend: wanted, claude_path, codex_path } = context.settings;
  if (wanted === "offline" || wanted === "anthropic-api") return { name: wanted, why: "set by llm_backend" };
  if (wanted === "codex") {
    const path = findCodex(context);
    return {
      name: wanted,
      path,
      why: path ? "set by llm_backend" : `${codex_path ?? "codex"} is missing, so jobs wait`,
    };
  }
  const path = findClaude(context);
  if (path) return { name: "claude", path, why: wanted === "auto" ? `auto: found ${path}` : "set by llm_backend" };
  // Falling back to offline would spend the sessions on poorer notes.
  const known = claude_path ?? readInstallRecord(context.folders)?.claudePath;
  if (known || wanted === "claude") return { name: "claude", why: `${known ?? "claude"} is missing, so jobs wait` };
  return { name: "offline", why: "auto: no claude found" };
}

/** A call for `name` would use this model, and be priced by it. */
export const modelFor = ({ settings }: Context, name: string): string =>
  settings.llm_backend === "codex" ? codexModelName(name) : name;

/**
 * The result is undefined for the offline back end. `sessionModel` stands in where the provider lacks the model that is
 * named.
 */
export async function openModel(context: Context, name: string, sessionModel?: string): Promise<Model | undefined> {
  requireReadableSettings(context.settings);
  const backend = chooseBackend(context);
  if (backend.name === "offline") return undefined;
  const fallbacks = sessionModel ? [sessionModel] : [];
  if (backend.name === "anthropic-api")
    return withFallbackModels((await import("./anthropic-api.js")).anthropicModels(context), name, fallbacks);
  if (!backend.path) throw new MementoError("no-backend", backend.why, INSTALL_HINTS[backend.name]);
  if (backend.name === "codex")
    return (await import("./codex-cli.js")).codexModel(context, backend.path, modelFor(context, name));
  const { claudeModels, CLAUDE_DEFAULT } = await import("./claude-cli.js");
  // A cloud provider may know the session's model by another id than the transcript has, which only claude can tell.
  return withFallbackModels(await claudeModels(context, backend.path), name, [...fallbacks, CLAUDE_DEFAULT]);
}
