import { MementoError } from "../core/errors.js";
import type { SettingKey, Settings } from "./settings.js";

/* A default is no stand-in for a setting that keeps data back. Hooks load this file, so it imports no parser. */

export const WHILE_UNREADABLE = "Jobs wait, and nothing is sent, uploaded or pushed, until that is corrected.";

export const isUnreadable = ({ unreadable }: Settings, key: SettingKey): boolean =>
  unreadable?.keys.includes(key) === true;

/** Whatever sends, uploads or pushes calls this first. */
export function requireReadableSettings({ unreadable }: Settings): void {
  if (unreadable) throw new MementoError("settings", unreadable.problem, WHILE_UNREADABLE);
}
