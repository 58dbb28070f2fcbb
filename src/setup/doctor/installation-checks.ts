import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Context, isRunByAgent } from "../../config/context.js";
import { settingsFiles, shortenPath } from "../../config/folders.js";
import { launcherPath, readInstallRecord } from "../../config/install-record.js";
import { READ_ONLY_HINT, readOnlyFolders } from "../../config/read-only-home.js";
import { describeProblem, readSettings } from "../../config/read-settings.js";
import { WHILE_UNREADABLE } from "../../config/unreadable.js";
import { parseJsonObject, readText } from "../../core/files.js";
import { findOnPath } from "../../llm/backend.js";
import { serversFile } from "../../llm/claude-settings.js";
import { hasVault } from "../../vault/presence.js";
import { ClaudeSettings } from "../claude-settings.js";
import { planInstall } from "../install.js";
import { readServers } from "../mcp-servers.js";
import { shippedFiles } from "../owned-files.js";
import { carryOut } from "../plan.js";
import {
  hooksBesidePlugin,
  isPluginInstalled,
  isPluginOnForLogin,
  isServedByPlugin,
  PLUGIN_ID,
  pluginFailure,
  reliesOnPlugin,
} from "../plugin.js";
import { installedProgram } from "../program-copy.js";
import { eventsOf, isMementoVaults, missingHooks, wantedHooks } from "../registration.js";
import { type Check, type Finding, ok } from "./finding.js";

const FROM_PLUGIN = "from the plugin";

/** The fix repairs an install but never makes one. Nor does it make a vault, whose disk may only be unmounted. */
export function reinstall(context: Context): Pick<Finding, "mend" | "fix"> {
  const vault = readInstallRecord(context.folders)?.vault;
  const isForPlugin = reliesOnPlugin(context);
  const fix = async (): Promise<void> =>
    carryOut(await planInstall({ ...context, vault: vault ?? context.vault }, { isForPlugin }));
  return { mend: "Run `memento install`.", fix: vault && hasVault({ ...context, vault }) ? fix : undefined };
}

export const checkNode: Check = () => {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  const detail = `${process.version} at ${process.execPath}`;
  return major > 20 || (major === 20 && minor >= 19)
    ? ok(detail)
    : [{ level: "problem", detail, mend: "Install Node 20.19 or newer." }];
};

export const checkProgram: Check = (context) => {
  const { folders, env } = context;
  const record = readInstallRecord(folders);
  if (!record || ![launcherPath(folders), installedProgram(folders)].every((path) => existsSync(path))) {
    return [
      {
        level: "problem",
        detail: record ? "the installed program is incomplete" : "not installed",
        ...reinstall(context),
      },
    ];
  }
  const findings = ok(`${record.version} in ${shortenPath(folders.data, folders.home)}`);
  const failure = pluginFailure(context);
  if (failure) findings.push({ level: "problem", detail: failure.problem, mend: failure.mend });
  const readOnly = readOnlyFolders(context);
  if (readOnly.length > 0) {
    // Hooks and the MCP server run outside an agent's sandbox, so captures go on.
    const level = isRunByAgent(context) ? "note" : "problem";
    findings.push({ level, detail: `nothing can be written to ${readOnly.join(", ")}`, mend: READ_ONLY_HINT });
  }
  if (!findOnPath(env, "memento")) {
    findings.push({
      level: "note",
      detail: "memento is not on the PATH",
      mend: 'Add this to your shell profile: export PATH="$HOME/.local/bin:$PATH"',
    });
  }
  return findings;
};

/** A project's settings outrank the user's. */
function hooksDisabledIn({ env, folders }: Context, user: ClaudeSettings): string | undefined {
  const project = resolve(env.CLAUDE_PROJECT_DIR ?? "", ".claude");
  const isInProject = project !== join(folders.home, ".claude");
  const nearer = (isInProject ? ["settings.local.json", "settings.json"] : []).map((name) => join(project, name));
  const deciding = [...nearer.map((path) => ({ path, values: parseJsonObject(readText(path) ?? "") })), user].find(
    ({ values }) => values?.disableAllHooks !== undefined,
  );
  return deciding?.values?.disableAllHooks === true ? shortenPath(deciding.path, folders.home) : undefined;
}

const pluginIsOff = (context: Context): Finding =>
  isPluginInstalled(context)
    ? { level: "problem", detail: "the plugin is not enabled here", mend: `Run \`claude plugin enable ${PLUGIN_ID}\`.` }
    : {
        level: "problem",
        detail: "the plugin is removed",
        mend: `Run \`claude plugin install ${PLUGIN_ID}\`, or \`memento install\` to do without it, or \`memento uninstall\`.`,
      };

export const checkHooks: Check = (context) => {
  const { folders } = context;
  const settings = new ClaudeSettings(folders.claude);
  settings.requirePlainJson();
  const recall = readInstallRecord(folders)?.recall ?? "command";
  const isPlugins = isServedByPlugin(context);
  const wanted = isPlugins ? hooksBesidePlugin(context, recall) : wantedHooks(folders, recall);
  const missing = missingHooks(settings, wanted, folders);
  const file = shortenPath(settings.path, folders.home);
  const findings: Finding[] = [];
  if (!isPlugins && missing.length > 0 && reliesOnPlugin(context)) findings.push(pluginIsOff(context));
  else if (missing.length > 0) {
    const byHand = { mend: "The file is read-only. `memento install` prints the hooks for you to add." };
    const detail = `not in ${file}: ${eventsOf(missing)}`;
    findings.push({ level: "problem", detail, ...(settings.isReadOnly ? byHand : reinstall(context)) });
  }
  const disabler = hooksDisabledIn(context, settings);
  if (disabler)
    findings.push({ level: "problem", detail: "disableAllHooks is on", mend: `Remove it from ${disabler}.` });
  if (findings.length === 0) findings.push(...ok(isPlugins ? FROM_PLUGIN : eventsOf(wanted)));
  if (settings.hooks().some(isMementoVaults)) {
    findings.push({
      level: "note",
      detail: "memento-vault's hooks capture sessions too",
      mend: "`memento install --yes` replaces them.",
    });
  }
  return findings;
};

export const checkServer: Check = (context) => {
  if (isServedByPlugin(context)) return ok(FROM_PLUGIN);
  if (reliesOnPlugin(context)) return [];
  const recall = readInstallRecord(context.folders)?.recall ?? "off";
  if (recall === "off") return [];
  const file = serversFile(context);
  const place = shortenPath(file, context.folders.home);
  if (readServers(file)?.startsHere(context.folders))
    return ok(`registered in ${place}${recall === "warm" ? ", and answers the recall hooks" : ""}`);
  return [
    { level: recall === "warm" ? "problem" : "note", detail: `not registered in ${place}`, ...reinstall(context) },
  ];
};

export const checkSkills: Check = (context) => {
  if (isServedByPlugin(context) || isPluginOnForLogin(context)) return ok(FROM_PLUGIN);
  if (reliesOnPlugin(context)) return [];
  const missing = shippedFiles(context.folders.claude).filter(({ path }) => !existsSync(path));
  const detail = `missing: ${missing.map(({ path }) => shortenPath(path, context.folders.home)).join(", ")}`;
  return missing.length > 0 ? [{ level: "note", detail, ...reinstall(context) }] : ok("all present");
};

export const checkSettings: Check = ({ folders }) => {
  const files = settingsFiles(folders).filter((file) => existsSync(file));
  const { problems } = readSettings(settingsFiles(folders));
  const findings = problems
    .filter((problem) => !problem.ignored)
    .map(
      (problem): Finding => ({
        level: "problem",
        detail: describeProblem(problem, folders.home),
        mend: problem.unreadable.length > 0 ? WHILE_UNREADABLE : "Correct that line. Until then it is passed over.",
      }),
    );
  if (findings.length === 0)
    findings.push(
      ...ok(files.map((file) => shortenPath(file, folders.home)).join(", then ") || "all at their defaults"),
    );
  const ignored = new Set(problems.filter((problem) => problem.ignored).map((problem) => problem.key));
  if (ignored.size > 0)
    findings.push({ level: "note", detail: `ignored, since they mean nothing here: ${[...ignored].join(", ")}` });
  return findings;
};
