import * as z from "zod";
import { captureSettings, modelSettings, vaultSettings } from "./schema/capture.js";
import { recallSettings } from "./schema/recall.js";

export const SETTINGS_FORMAT = 1;

export const SETTING_GROUPS = {
  Vault: vaultSettings,
  Capture: captureSettings,
  Model: modelSettings,
  Recall: recallSettings,
};

export const settingsSchema = z.object({ ...vaultSettings, ...captureSettings, ...modelSettings, ...recallSettings });

export type Settings = z.output<typeof settingsSchema>;
export type SettingKey = keyof Settings;

export function isSettingKey(key: string): key is SettingKey {
  return Object.hasOwn(settingsSchema.shape, key);
}
