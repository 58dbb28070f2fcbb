import type { Context } from "../../config/context.js";
import { expandPath, settingsFiles, shortenPath } from "../../config/folders.js";
import { describeProblem, readSettings, unknownKeyMessage } from "../../config/read-settings.js";
import {
  describeSetting,
  isSettingKey,
  SETTING_GROUPS,
  type SettingKey,
  type Settings,
  settingName,
  showValue,
} from "../../config/settings.js";
import { WHILE_UNREADABLE } from "../../config/unreadable.js";
import { parseSettingValue, writeSetting } from "../../config/write-setting.js";
import { MementoError } from "../../core/errors.js";
import { statOf } from "../../core/files.js";
import { redact } from "../../core/redact/redact.js";
import { heldBackRemark, holdExistingNotes } from "../../vault/existing-notes.js";
import type { Invocation } from "../command.js";
import type { Output } from "../output.js";

const ACTIONS = ["list", "get", "set", "unset", "explain"];

function visible(settings: Settings, key: SettingKey): unknown {
  const value = settings[key] ?? null;
  if (typeof value !== "string") return value;
  return key === "llm_api_key" ? "[REDACTED]" : redact(value);
}

function keyOf(typed: string | undefined, action: string): SettingKey {
  if (typed === undefined)
    throw new MementoError("bad-input", `config ${action} needs a setting's name`, "`memento config` lists them.");
  const key = settingName(typed);
  if (!isSettingKey(key))
    throw new MementoError("bad-input", unknownKeyMessage(typed), "`memento config` lists them all.");
  return key;
}

/** A folder that becomes the vault may hold notes that were never meant for an agent. */
function holdNotesOf(context: Context, path: string, output: Output): void {
  const vault = expandPath(path, context.folders.home);
  if (vault === context.ownVault || !statOf(vault)?.isDirectory()) return;
  const moved = { ...context, vault, ownVault: vault };
  holdExistingNotes(moved);
  const remark = heldBackRemark(moved);
  if (remark) output.note(remark);
}

export default function config({ context, args, output }: Invocation): void {
  const { folders } = context;
  // `config KEY` and `config KEY VALUE` are short for `get` and `set`.
  const [action = "list", name, typed] =
    args[0] === undefined || ACTIONS.includes(args[0]) ? args : [args.length > 1 ? "set" : "get", ...args];
  if (action === "set" || action === "unset") {
    const key = keyOf(name, action);
    if (action === "set" && typed === undefined)
      throw new MementoError("bad-input", `config set ${key} needs a value`, `See \`memento config explain ${key}\`.`);
    const value = action === "set" ? parseSettingValue(key, typed ?? "") : undefined;
    if (key === "vault_path" && typeof value === "string") holdNotesOf(context, value, output);
    writeSetting(folders.settingsFile, key, value);
  }

  const { settings, origins, problems } = readSettings(settingsFiles(folders));
  for (const problem of problems) if (!problem.ignored) output.note(describeProblem(problem, folders.home));
  if (problems.some(({ unreadable }) => unreadable.length > 0)) output.note(WHILE_UNREADABLE);
  const line = (key: SettingKey): string => `${key}: ${showValue(visible(settings, key))}`;
  if (action === "list" || (name === undefined && action !== "set")) {
    const groups = Object.entries(SETTING_GROUPS).map(([group, shape]) => ({
      group,
      keys: Object.keys(shape) as SettingKey[],
    }));
    const row = (key: SettingKey): string =>
      `  ${origins[key] ? output.style("bold", line(key)) : line(key)}${action === "explain" ? `\n      ${describeSetting(key).description}` : ""}`;
    const values = Object.fromEntries(groups.flatMap(({ keys }) => keys.map((key) => [key, visible(settings, key)])));
    output.result(values, () => [
      `# ${shortenPath(folders.settingsFile, folders.home)}`,
      ...groups.flatMap(({ group, keys }) => ["", group, ...keys.map(row)]),
    ]);
    return;
  }

  const key = keyOf(name, action);
  const [value, origin, about] = [visible(settings, key), origins[key], describeSetting(key)];
  output.result({ key, value, ...about, file: origin?.file ?? null }, () => {
    if (action === "get") return [value === null ? "" : showValue(value)];
    if (action !== "explain") return [line(key)];
    const source = origin ? `Set in ${shortenPath(origin.file, folders.home)}, line ${origin.line}.` : "Not set.";
    return [line(key), about.description, `Default: ${showValue(about.default)}. ${source}`];
  });
}
