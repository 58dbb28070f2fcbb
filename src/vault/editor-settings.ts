import { join, posix } from "node:path";
import { isObject, parseJsonObject, readText, statOf } from "../core/files.js";
import { nameKey } from "./paths.js";

/** These settings say what the person has told Obsidian or Logseq to hide. */
export interface EditorSettings {
  /** Each entry is the start of a path, or a `/regular expression/`. */
  excluded: string[];
  /** Each entry is a folder or a single file. */
  templates: string[];
  isLogseqGraph: boolean;
}

/** Unreadable settings count as none, as they do in the editor. */
function textOf(vault: string, path: string): string | undefined {
  try {
    // Most of these files are missing, and a failed read costs a hook more than a stat does.
    return statOf(join(vault, path)) && readText(join(vault, path));
  } catch {
    return undefined;
  }
}

const textsIn = (value: unknown): string[] =>
  [value].flat().flatMap((item) => (typeof item === "string" && item.trim() ? item.trim() : []));

const fromTop = (path: string): string => posix.normalize(`/${path}/`).slice(1, -1);

function hiddenInLogseq(config: string): string[] {
  const withoutComments = config.replace(/("(?:[^"\\\n]|\\.)*")|;.*/g, "$1");
  const list = /:hidden\s*\[([^\]]*)\]/.exec(withoutComments)?.[1] ?? "";
  return [...list.matchAll(/"([^"]+)"/g)].map(([, path = ""]) => fromTop(path)).filter(Boolean);
}

export function readEditorSettings(vault: string): EditorSettings {
  const obsidian = (name: string) => parseJsonObject(textOf(vault, `.obsidian/${name}.json`) ?? "{}") ?? {};
  const templater = obsidian("plugins/templater-obsidian/data");
  const perFolder = [templater.folder_templates].flat().filter(isObject);
  const logseq = textOf(vault, "logseq/config.edn");
  const templates = textsIn([
    obsidian("templates").folder,
    obsidian("daily-notes").template,
    templater.templates_folder,
    ...perFolder.map(({ template }) => template),
  ]);
  return {
    excluded: [...textsIn(obsidian("app").userIgnoreFilters), ...hiddenInLogseq(logseq ?? "")],
    // Templates at the top of the vault cannot be told from notes.
    templates: templates.map(fromTop).filter(Boolean),
    isLogseqGraph: logseq !== undefined,
  };
}

function filterOf(written: string): (path: string) => boolean {
  const pattern = /^\/(.+)\/$/.exec(written)?.[1];
  if (pattern === undefined) return (path) => nameKey(path).startsWith(nameKey(written.replace(/^\.?\/(?=.)/, "")));
  try {
    const expression = new RegExp(pattern.normalize("NFC"), "i");
    return (path) => expression.test(path.normalize("NFC"));
  } catch {
    // A pattern that is not valid still excludes the text that it spells.
    return (path) => nameKey(path).includes(nameKey(pattern));
  }
}

export function exclusionTest({ excluded }: EditorSettings): (path: string) => boolean {
  const filters = excluded.map(filterOf);
  return (path) => filters.some((excludes) => excludes(path));
}

export const isTemplate = ({ templates }: EditorSettings, path: string): boolean =>
  templates
    .map(nameKey)
    .some((place) => nameKey(path).startsWith(`${place}/`) || [place, `${place}.md`].includes(nameKey(path)));
