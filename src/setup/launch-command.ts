import { join, relative } from "node:path";
import type { Folders } from "../config/folders.js";
import { launcherPath } from "../config/install-record.js";
import { isInside } from "../core/files.js";
import { shellWord } from "../core/text.js";

/* Claude Code's files can serve several machines, so what they run names no home folder. */

const LAUNCHER = '"$d"/memento/bin/memento';
const USUAL = ".local/share";

const orElse = (folder: string): string => `[ -x ${LAUNCHER} ] || d=${folder}; `;
const OPENING = `d=$XDG_DATA_HOME; ${orElse(`$HOME/${USUAL}`)}`;
const closing = (args: string): string => `[ -x ${LAUNCHER} ] || exit 0; exec ${LAUNCHER} ${args}`;

/** A hook may lack the XDG_DATA_HOME of the shell that installed it. */
function unusualPlace({ home, data }: Folders): string {
  const base = join(data, "..");
  if (base === join(home, USUAL)) return "";
  return orElse(isInside(home, base) ? `$HOME/${shellWord(relative(home, base))}` : shellWord(base));
}

/** The shell command runs `memento ARGS` of whichever home it finds itself in, and does nothing where there is none. */
export const launchCommand = (folders: Folders, args: string): string =>
  OPENING + unusualPlace(folders) + closing(args);

/** `command` passes if it is a `launchCommand`, perhaps another machine's, that finds this install. */
export const isLaunchCommand = (command: string, folders: Folders, args: string): boolean =>
  command.startsWith(OPENING + unusualPlace(folders)) && command.endsWith(closing(args));

/** Version 0.2.0 registered this form, which works in this home alone. */
export const isDirectCommand = (command: string, folders: Folders, args: string): boolean =>
  command === `${shellWord(launcherPath(folders))} ${args}`;
