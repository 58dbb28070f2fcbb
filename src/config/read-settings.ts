import { readFileSync } from "node:fs";
import { isMap, isScalar } from "yaml";
import { decodeText } from "../core/encoding.js";
import { isObject, unlessMissing } from "../core/files.js";
import { LIMITS, tooLarge } from "../core/limits.js";
import { redact } from "../core/redact/redact.js";
import { nearestSpelling } from "../core/text.js";
import { parseYamlDocument, yamlValue } from "../core/yaml.js";
import { shortenPath } from "./folders.js";
import { IGNORED_KEYS, RENAMED_KEYS } from "./schema/legacy.js";
import { isSettingKey, SETTINGS_FORMAT, type SettingKey, type Settings, settingsSchema } from "./settings.js";

export interface SettingProblem {
  file: string;
  line: number;
  key?: string;
  message: string;
  /** A memento-vault setting without effect here, rather than a mistake. */
  ignored?: boolean;
}

export interface SettingsReport {
  settings: Settings;
  /** Where each setting that is not at its default comes from. */
  origins: Partial<Record<SettingKey, { file: string; line: number }>>;
  problems: SettingProblem[];
}

type Entry = { key?: string; line: number } & ({ value: unknown } | { error: string });

function parseEntries(source: string, firstLine: number): Entry[] {
  const document = parseYamlDocument(source);
  const values = yamlValue(document) ?? {};
  if (!isObject(values)) throw new Error("expected `key: value`");
  return (isMap(document.contents) ? document.contents.items : []).map(({ key }) => {
    const name = String(isScalar(key) ? key.value : key);
    const line = firstLine + source.slice(0, key?.range[0]).split("\n").length - 1;
    return { key: name, value: values[name], line };
  });
}

/** The items of a list, with dashes or with commas, each taken as plain text. */
export function plainList(text: string): string[] {
  return text
    .replace(/(?:^|\s)#.*/g, "")
    .trim()
    .replace(/^\[|\]$/g, "")
    .split(/[,\n]/)
    .map((item) =>
      item
        .trim()
        .replace(/^-\s*/, "")
        .replace(/^["']|["']$/g, ""),
    )
    .filter(Boolean);
}

/** After a syntax error each top-level block is read alone, so that one slip cannot switch off `exclude`. */
function readEntries(source: string): Entry[] {
  if (source.length > LIMITS.yamlBytes) throw tooLarge("The file", LIMITS.yamlBytes, "Shorten it.");
  try {
    return parseEntries(source, 1);
  } catch {
    let nextLine = 1;
    return source.split(/^(?=[^\s#\]}-])/m).flatMap((block): Entry[] => {
      const line = nextLine;
      nextLine += block.split("\n").length - 1;
      try {
        return parseEntries(
          block.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length)),
          line,
        );
      } catch (error) {
        const key = /^\w+/.exec(block)?.[0];
        // To YAML a path that opens with a wildcard is an alias, and no path may go unexcluded over that.
        if (key === "exclude") return [{ key, line, value: plainList(block.slice(block.indexOf(":") + 1)) }];
        return [{ key, line, error: (error as Error).message }];
      }
    });
  }
}

export function describeProblem({ file, line, message }: SettingProblem, home: string): string {
  return `${shortenPath(file, home)}, line ${line}: ${redact(message)}`;
}

export function unknownKeyMessage(key: string): string {
  const nearest = nearestSpelling(key, Object.keys(settingsSchema.shape));
  return `${key} is not a setting${nearest ? ` (did you mean ${nearest}?)` : ""}`;
}

/** The value as the program uses it, or why it is wrong. The reason never repeats the value, which may be a key. */
export function checkSetting(key: SettingKey, value: unknown): { value: unknown } | { error: string } {
  const result = settingsSchema.shape[key].safeParse(value);
  if (result.success) return { value: result.data };
  const [issue] = result.error.issues;
  const field = issue?.path.findLast((part) => typeof part === "string");
  return { error: `${field ? `${field}: ` : ""}${issue?.message}` };
}

/** What is sound in a list or a map that has a bad entry. One slip must not switch off all of `exclude`. */
function soundPart(key: SettingKey, value: unknown): unknown {
  const isSound = (part: unknown): boolean => "value" in checkSetting(key, part);
  const part = Array.isArray(value)
    ? value.flat().filter((item) => isSound([item]))
    : isObject(value) && Object.fromEntries(Object.entries(value).filter(([name, item]) => isSound({ [name]: item })));
  const checked = part && Object.keys(part).length > 0 ? checkSetting(key, part) : undefined;
  return checked && "value" in checked ? checked.value : undefined;
}

type Verdict = { key?: SettingKey; value?: unknown; message?: string; ignored?: boolean };

function judge(entry: Entry, siblings: Entry[]): Verdict {
  const name = entry.key ?? "this line";
  if ("error" in entry) return { message: `${name} is not valid YAML: ${entry.error}` };
  if (entry.value === null) return {};
  if (name === "format") {
    return Number(entry.value) > SETTINGS_FORMAT ? { message: "this file is for a newer Memento" } : {};
  }
  const key = Object.hasOwn(RENAMED_KEYS, name) ? String(RENAMED_KEYS[name]) : name;
  const isOutranked = key !== name && siblings.some((other) => other.key === key && "value" in other && other.value);
  if (isOutranked) return {};
  if (!isSettingKey(key)) {
    const ignored = IGNORED_KEYS.test(key);
    return { message: ignored ? `${key} has no effect here` : unknownKeyMessage(key), ignored };
  }
  const checked = checkSetting(key, entry.value);
  if ("value" in checked) return { key, value: checked.value };
  const value = soundPart(key, entry.value);
  return { key, value, message: `${name}: ${checked.error}${value ? " (its other entries apply)" : ""}` };
}

/** Never throws: whatever is wrong becomes a problem, and is passed over. */
export function readSettings(files: string[]): SettingsReport {
  const values: Record<string, unknown> = {};
  const origins: SettingsReport["origins"] = {};
  const problems: SettingProblem[] = [];
  for (const file of files) {
    try {
      const bytes = unlessMissing(() => readFileSync(file));
      const entries = bytes ? readEntries(decodeText(bytes)) : [];
      for (const entry of entries) {
        const { key, value, message, ...rest } = judge(entry, entries);
        if (message) problems.push({ file, line: entry.line, key: entry.key, message, ...rest });
        if (key && value !== undefined) {
          values[key] = value;
          origins[key] = { file, line: entry.line };
        }
      }
    } catch (error) {
      problems.push({ file, line: 1, message: (error as Error).message });
    }
  }
  return { settings: { ...settingsSchema.parse({}), ...values }, origins, problems };
}
