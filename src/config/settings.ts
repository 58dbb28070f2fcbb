import * as z from "zod";
import { archiveSettings, captureSettings, modelSettings, vaultSettings } from "./schema/capture.js";
import { inceptionSettings } from "./schema/inception.js";
import { postgresSettings } from "./schema/postgres.js";
import { qmdSettings } from "./schema/qmd.js";
import { recallSettings } from "./schema/recall.js";
import { reviewSettings } from "./schema/review.js";
import { semanticSettings } from "./schema/semantic.js";
import { snapshotSettings } from "./schema/snapshot.js";
import { syncSettings } from "./schema/sync.js";
import { validitySettings } from "./schema/validity.js";

export const SETTINGS_FORMAT = 1;

export const SETTING_GROUPS = {
  Vault: vaultSettings,
  Capture: captureSettings,
  "Conversation archive": archiveSettings,
  Model: modelSettings,
  Recall: recallSettings,
  Snapshot: snapshotSettings,
  Review: reviewSettings,
  Validity: validitySettings,
  Inception: inceptionSettings,
  "Semantic search": semanticSettings,
  Sync: syncSettings,
  QMD: qmdSettings,
  PostgreSQL: postgresSettings,
};

export const settingsSchema = z.object({
  ...vaultSettings,
  ...captureSettings,
  ...archiveSettings,
  ...modelSettings,
  ...recallSettings,
  ...snapshotSettings,
  ...reviewSettings,
  ...validitySettings,
  ...inceptionSettings,
  ...semanticSettings,
  ...syncSettings,
  ...qmdSettings,
  ...postgresSettings,
});

export type SettingKey = keyof z.output<typeof settingsSchema>;
export type Settings = z.output<typeof settingsSchema> & {
  /** This is set while a setting that keeps data back cannot be read. */
  unreadable?: { problem: string; keys: SettingKey[] };
};

const squashed = (name: string): string => name.toLowerCase().replace(/[\s_.-]/g, "");
const KEYS_BY_LETTERS = new Map(Object.keys(settingsSchema.shape).map((key) => [squashed(key), key]));

/** A key gets our spelling, so `LLM-Backend` and `llmBackend` become `llm_backend`. */
export const settingName = (typed: string): string =>
  KEYS_BY_LETTERS.get(squashed(typed)) ?? typed.toLowerCase().replace(/[\s.-]+/g, "_");

export function isSettingKey(key: string): key is SettingKey {
  return Object.hasOwn(settingsSchema.shape, key);
}

export function describeSetting(key: SettingKey): { description: string; default: unknown } {
  const schema = settingsSchema.shape[key];
  return { description: schema.description ?? "", default: schema.parse(undefined) ?? null };
}

export function showValue(value: unknown): string {
  if (value === null) return "none";
  return typeof value === "object" ? JSON.stringify(value).replaceAll('","', '", "') : String(value);
}
