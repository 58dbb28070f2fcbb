import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { stringify } from "yaml";
import { decodeText } from "../core/decode.js";
import { encodeEdit } from "../core/encode-edit.js";
import { MementoError } from "../core/errors.js";
import { realPath, replaceFile, statOf, unlessMissing } from "../core/files.js";
import { isWritable } from "../core/writable.js";
import { parseYamlDocument, yamlValue } from "../core/yaml.js";
import { checkSetting, readSettings } from "./read-settings.js";
import { plainList } from "./setting-entries.js";
import { describeSetting, SETTINGS_FORMAT, type SettingKey } from "./settings.js";

const HEADER = `# Memento's settings. \`memento config\` lists and explains them.\nformat: ${SETTINGS_FORMAT}\n`;

/** A value typed on the command line is read as YAML where the setting takes that, and otherwise as plain text. */
export function parseSettingValue(key: SettingKey, typed: string): unknown {
  const readings: unknown[] = [typed];
  try {
    readings.unshift(yamlValue(parseYamlDocument(typed)) ?? typed);
  } catch {
    // A value that is not YAML is text.
  }
  if (Array.isArray(describeSetting(key).default) && typeof readings[0] === "string")
    readings.unshift(plainList(typed));
  const results = readings.map((reading) => checkSetting(key, reading));
  for (const result of results) if ("value" in result) return result.value;
  const reason = results.map((result) => ("error" in result ? result.error : ""))[0];
  throw new MementoError("bad-input", `${key}: ${reason}`, `See \`memento config explain ${key}\`.`);
}

/** The lines of one setting are replaced, or removed when there is no value. Every other byte stays. */
export function writeSetting(settingsFile: string, key: SettingKey, value: unknown): void {
  const path = realPath(settingsFile);
  const bytes = unlessMissing(() => readFileSync(path)) ?? Buffer.from(HEADER);
  const text = decodeText(bytes);
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const block = new RegExp(
    `^["']?${key.replaceAll("_", "[ _.-]?")}["']?[ \\t]*:(.*)(?:\\r?\\n(?:[ \\t]*(?:#.*)?\\r?\\n)*(?:[ \\t]+[^\\s#]|-(?!--)|[\\]}]).*)*(?:\\r?\\n)?`,
    "gim",
  );
  const comment = /[ \t]+#[^"']*$/.exec([...text.matchAll(block)][0]?.[1] ?? "")?.[0] ?? "";
  let lines =
    value === undefined
      ? ""
      : stringify({ [key]: value }, { lineWidth: 0, blockQuote: false }).replace("\n", () => `${comment}\n`);
  lines = lines.replaceAll("\n", lineEnd);
  let edited = text.replace(block, () => {
    const first = lines;
    lines = "";
    return first;
  });
  if (lines) edited += (edited === "" || edited.endsWith("\n") ? "" : lineEnd) + lines;

  if (!isWritable(path) || !isWritable(dirname(path))) {
    const hint = `Change ${key} in what generates that file, or run this outside an agent's sandbox.`;
    throw new MementoError("read-only", `${settingsFile} is read-only`, hint);
  }
  mkdirSync(dirname(path), { recursive: true });
  const temporaryName = `.memento.yml.${process.pid}.tmp`;
  const readsBack = (): boolean => {
    const after = readSettings([`${dirname(path)}/${temporaryName}`]);
    const addsProblems = after.problems.length > readSettings([path]).problems.length;
    return !addsProblems && (value === undefined || JSON.stringify(after.settings[key]) === JSON.stringify(value));
  };
  const mode = (statOf(path)?.mode ?? 0o600) & 0o777;
  if (
    !replaceFile(path, encodeEdit(settingsFile, { bytes, text, edited }), { mode, temporaryName, confirm: readsBack })
  ) {
    throw new MementoError("conflict", `${key} cannot be changed without rewriting ${path}`, "Edit the file by hand.");
  }
}
