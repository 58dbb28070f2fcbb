import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { statOf } from "../core/files.js";
import { LIMITS } from "../core/limits.js";
import { packagePath } from "../core/package.js";
import { findFrontmatter } from "./frontmatter-block.js";
import { isFrame, OwnLines } from "./project-page/own-lines.js";
import { sessionOfLine } from "./session-lines.js";
import { upgradeHome, upgradeView } from "./template-upgrades.js";

/* Where no record says whose a file is, its text must show that Memento or memento-vault wrote it. */

/** Both tools write these properties in this order, and a date with its time. */
const NOTE =
  /^title: .*\ntype: (.*)\n(?:tags:.*\n(?:\s+- .*\n)*)?source: (\S+)\n(?:.*\n)*?date: "?\d{4}-\d\d-\d\dT\d\d:\d\d/;
const TOOL_SOURCE = /^(?:session|import|offline|inception|snapshot|habit|library|mcp(?:-\w+)?)$/;
/** Anybody may write `source: manual`, so it counts only beside one of our types. */
const OWN_TYPE = /^(?:decision|discovery|pattern|bugfix|tool|open-work)$/;

const SESSION_ID = /^[\w-]{8,}$/;
const FACT_LINE = /^- .* <!-- memento:\d.*-->$/;
const FRAME_LINE = /^(?:#+ .*|- \[\[[^\]]+\]\])$/;
const OWN_INDEX = /^title: .*\ntype: project\n(?:(?:remote|checkout): .*\n)+$/;
const THEIR_INDEX = /^title: .*\nproject: \/.*\n/;

const isSessionLine = (line: string): boolean => SESSION_ID.test(sessionOfLine(line) ?? "") && line.includes(" — ");

function textOf(file: string): string | undefined {
  try {
    const stats = statOf(file);
    if (!stats?.isFile() || stats.size > LIMITS.noteBytes) return undefined;
    return readFileSync(file, "utf8").replaceAll("\r\n", "\n");
  } catch {
    return undefined;
  }
}

/** Memento also adds lines to the user's own daily notes and indexes, so such a file must hold nothing else. */
export function hasOwnSigns(folder: string, path: string): boolean {
  const text = /\.(?:md|base)$/i.test(path) ? textOf(join(folder, path)) : undefined;
  if (text === undefined) return false;
  const block = findFrontmatter(text);
  const properties = block ? `${block.source.trim()}\n` : "";
  const [, type = "", source = ""] = NOTE.exec(properties) ?? [];
  if (TOOL_SOURCE.test(source) || (source === "manual" && OWN_TYPE.test(type))) return true;

  const template = textOf(packagePath("vault-template", path));
  if ((path === "Home.md" ? upgradeHome : upgradeView)(text) === template) return true;
  const isIndex = OWN_INDEX.test(properties);
  const given = new Set(template?.split("\n"));
  const lines = (isIndex ? text.slice(block?.bodyStart) : text).split("\n");
  const own = new OwnLines(text);
  const entries = lines.filter(
    (line) => line.trim() && !own.had(line) && !isFrame(line) && !given.has(line) && !FRAME_LINE.test(line),
  );
  if (THEIR_INDEX.test(properties)) return entries.some(isSessionLine);
  return (isIndex || entries.length > 0) && entries.every((line) => isSessionLine(line) || FACT_LINE.test(line));
}

/** Every file in a folder of the vault, or the one file that `place` names. */
export function filesIn(vault: string, place: string): string[] {
  const stats = statOf(join(vault, place));
  if (!stats?.isDirectory()) return stats ? [place] : [];
  try {
    return readdirSync(join(vault, place), { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory() && entry.name !== ".gitkeep" && entry.name !== ".DS_Store")
      .map((entry) => relative(vault, join(entry.parentPath, entry.name)));
  } catch {
    // A folder that cannot be read stands for its files, and so counts as the user's.
    return [place];
  }
}
