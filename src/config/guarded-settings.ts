import { nearestSpelling } from "../core/spelling.js";
import { isSettingKey, type SettingKey, settingsSchema } from "./settings.js";

/** The defaults of these settings may send, keep or delete more than the user chose. */
const WITHHOLDING: SettingKey[] = [
  "vault_path",
  "exclude",
  "skip_unattended",
  "conversation_archive",
  "conversation_retention_days",
  "llm_backend",
  "llm_api_base",
  "llm_api_key",
  "claude_path",
  "codex_path",
  "daily_call_limit",
  "daily_cost_limit_usd",
  "snapshot_enabled",
  "learn_habits",
  "add_triggers",
  "hold_for_review",
  "share_existing",
  "inception_backend",
  "inception_exclude_tags",
  "inception_dry_run",
];

/** These switches send more when they are on. A mistake in one matters only if another line has turned it on. */
const OPT_IN: SettingKey[] = ["auto_sync", "postgres_archive", "inception_enabled", "use_inherited_api_key"];

export const GUARDED_KEYS = [...WITHHOLDING, ...OPT_IN];

export const mustBeRead = (key: SettingKey, valueSoFar: unknown): boolean =>
  WITHHOLDING.includes(key) || (OPT_IN.includes(key) && valueSoFar === true);

/** An unknown key such as `exlude`, `excluded_folders` or `backend` may stand for a guarded setting. */
export function guardedKeysLike(name: string): SettingKey[] {
  const nearest = nearestSpelling(name, Object.keys(settingsSchema.shape));
  if (nearest && isSettingKey(nearest)) return GUARDED_KEYS.filter((key) => key === nearest);
  return GUARDED_KEYS.filter((key) => name.includes(key) || key.endsWith(`_${name}`));
}
