import { lstatSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { decodeText } from "../core/decode.js";
import { errorCode } from "../core/errors.js";
import { isObject, unlessMissing } from "../core/files.js";
import { redact } from "../core/redact/redact.js";
import { nearestSpelling } from "../core/spelling.js";
import { shortenPath } from "./folders.js";
import { GUARDED_KEYS, guardedKeysLike, mustBeRead } from "./guarded-settings.js";
import { IGNORED_KEYS, RENAMED_KEYS } from "./schema/legacy.js";
import { type Entry, readEntries } from "./setting-entries.js";
import {
  isSettingKey,
  SETTINGS_FORMAT,
  type SettingKey,
  type Settings,
  settingName,
  settingsSchema,
} from "./settings.js";

export interface SettingProblem {
  file: string;
  line: number;
  key?: string;
  message: string;
  /** This marks a memento-vault setting that has no effect here, rather than a mistake. */
  ignored?: boolean;
  /** The problem leaves these settings unknown, and they keep data back. While there are any, nothing is sent. */
  unreadable: SettingKey[];
}

export interface SettingsReport {
  settings: Settings;
  /** This says where each setting that is not at its default comes from. */
  origins: Partial<Record<SettingKey, { file: string; line: number }>>;
  problems: SettingProblem[];
}

export function describeProblem({ file, line, message }: SettingProblem, home: string): string {
  return `${shortenPath(file, home)}, line ${line}: ${redact(message)}`;
}

export function unknownKeyMessage(key: string): string {
  const nearest = nearestSpelling(settingName(key), Object.keys(settingsSchema.shape));
  return `${key} is not a setting${nearest ? ` (did you mean ${nearest}?)` : ""}`;
}

/**
 * The result is the value as the program uses it, or why it is wrong. The reason never repeats the value, which may be
 * a key.
 */
export function checkSetting(key: SettingKey, value: unknown): { value: unknown } | { error: string } {
  const result = settingsSchema.shape[key].safeParse(value);
  if (result.success) return { value: result.data };
  const [issue] = result.error.issues;
  const field = issue?.path.findLast((part) => typeof part === "string");
  return { error: `${field ? `${field}: ` : ""}${issue?.message}` };
}

/** A list or a map with a bad entry keeps its sound ones. One slip must not switch off all of `exclude`. */
function soundPart(key: SettingKey, value: unknown): unknown {
  const isSound = (part: unknown): boolean => "value" in checkSetting(key, part);
  const part = Array.isArray(value)
    ? value.flat().filter((item) => isSound([item]))
    : isObject(value) && Object.fromEntries(Object.entries(value).filter(([name, item]) => isSound({ [name]: item })));
  const checked = part && Object.keys(part).length > 0 ? checkSetting(key, part) : undefined;
  return checked && "value" in checked ? checked.value : undefined;
}

interface Verdict {
  key?: SettingKey;
  value?: unknown;
  message?: string;
  ignored?: boolean;
  /** The mistake may concern these settings. */
  concerns?: SettingKey[];
}

/** A slip of indentation, or a heading such as `llm:`, puts keys inside another entry's lines. */
const innerKeys = ({ text }: Entry): string[] =>
  [...text.matchAll(/(?:\n[ \t-]*|[{,][ \t]*)["']?(\w[\w-]*)["']?[ \t]*[:=]/g)].map(([, key = ""]) => settingName(key));

/** An entry that makes no sense may hide these guarded settings. */
const hintedAt = (entry: Entry): SettingKey[] => [
  ...innerKeys(entry).flatMap(guardedKeysLike),
  ...(/\boffline\b/i.test(entry.text) ? (["llm_backend"] as const) : []),
];

function judgeUnknown(name: string, entry: Entry): Verdict {
  // memento-vault's keys are known by their first word, which a typing slip of ours can share.
  if (IGNORED_KEYS.test(name) && !nearestSpelling(name, GUARDED_KEYS, 2))
    return { message: `${name} has no effect here`, ignored: true };
  const concerns = [...guardedKeysLike(name), ...hintedAt(entry)];
  return { message: unknownKeyMessage(entry.key ?? name), concerns };
}

function judge(entry: Entry, siblings: Entry[]): Verdict {
  const name = settingName(entry.key ?? "");
  const key = Object.hasOwn(RENAMED_KEYS, name) ? String(RENAMED_KEYS[name]) : name;
  const misplaced = GUARDED_KEYS.filter((guarded) => innerKeys(entry).includes(guarded));
  if ("error" in entry) {
    const message = `${entry.key ?? "this line"} is not valid YAML: ${entry.error}`;
    // A line that names no setting may be a piece of any.
    return { message, concerns: isSettingKey(key) ? [key, ...hintedAt(entry)] : GUARDED_KEYS };
  }
  if (entry.value === null) return {};
  if (name === "format" && Number(entry.value) > SETTINGS_FORMAT)
    return { message: "this file is for a newer Memento", concerns: GUARDED_KEYS };
  if (misplaced.length > 0)
    return { message: `${misplaced[0]} is indented under ${entry.key}, and must start its line`, concerns: misplaced };
  const isOutranked =
    key !== name && siblings.some((other) => settingName(other.key ?? "") === key && "value" in other && other.value);
  if (name === "format" || isOutranked) return {};
  if (!isSettingKey(key)) return judgeUnknown(key, entry);
  const checked = checkSetting(key, entry.value);
  if ("value" in checked) return { key, value: checked.value };
  const value = soundPart(key, entry.value);
  const message = `${name}: ${checked.error}${value ? " (its other entries apply)" : ""}`;
  return { key, value, message, concerns: [key, ...hintedAt(entry)] };
}

function judgeFile(file: string): (Verdict & { line: number; typedKey?: string })[] {
  try {
    const bytes = unlessMissing(() => readFileSync(file));
    if (!bytes && unlessMissing(() => lstatSync(file))) throw new Error("it links to a file that is missing");
    const entries = bytes ? readEntries(decodeText(bytes).replace(/\r\n?/g, "\n")) : [];
    return entries.map((entry) => ({ ...judge(entry, entries), line: entry.line, typedKey: entry.key }));
  } catch (error) {
    const code = errorCode(error);
    const message = code?.startsWith("E") ? `the file cannot be read (${code})` : (error as Error).message;
    return [{ line: 1, message, concerns: GUARDED_KEYS }];
  }
}

/** Reading never throws, since whatever is wrong becomes a problem. */
export function readSettings(files: string[]): SettingsReport {
  const values: Record<string, unknown> = {};
  const origins: SettingsReport["origins"] = {};
  const problems: SettingProblem[] = [];
  for (const file of files) {
    for (const { key, value, line, typedKey, message, ignored, concerns = [] } of judgeFile(file)) {
      if (message) problems.push({ file, line, key: typedKey, message, ignored, unreadable: concerns });
      if (!key || value === undefined) continue;
      const earlier = origins[key];
      if (earlier?.file === file && !isDeepStrictEqual(values[key], value)) {
        const twice = `${key} is also set in line ${earlier.line}, to something else`;
        problems.push({ file, line, key: typedKey, message: twice, unreadable: [key] });
      }
      values[key] = value;
      origins[key] = { file, line };
    }
  }
  for (const problem of problems) {
    const isOverruled = (key: SettingKey): boolean =>
      files.indexOf(origins[key]?.file ?? "") > files.indexOf(problem.file);
    problem.unreadable = problem.unreadable.filter((key) => mustBeRead(key, values[key]) && !isOverruled(key));
  }
  return { settings: { ...settingsSchema.parse({}), ...values }, origins, problems };
}

/** Every command and hook gets the settings in this form. */
export function usableSettings(files: string[], home: string): Settings {
  const { settings, problems } = readSettings(files);
  const first = problems.find((problem) => problem.unreadable.length > 0);
  const keys = [...new Set(problems.flatMap((problem) => problem.unreadable))];
  // The key stays in the user's file alone; the one caller that needs it reads it there.
  return { ...settings, llm_api_key: undefined, unreadable: first && { problem: describeProblem(first, home), keys } };
}
