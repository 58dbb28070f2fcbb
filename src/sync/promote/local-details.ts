import { existsSync } from "node:fs";
import { posix } from "node:path";
import { isInside } from "../../core/files.js";
import { findRepository } from "../../core/repository.js";

/** People keep their own files under these folders. `/etc/hosts` and `/api/users` mean the same to everyone. */
const PERSONAL = /^(?:[a-z]:\/|\/(?:home|Users|root|tmp|private|var\/folders|mnt|media|Volumes|workspaces?)\/)/i;
const SHARED = /^\/(?:etc|usr|s?bin|lib\w*|dev|proc|sys|run|var\/(?:log|lib|run)|opt\/homebrew)(?:\/|$)/;
const HOME = /^(?:(?:[a-z]:)?\/(?:home|Users)\/[^/]+|\/root)(?=\/|$)/i;
const NAME = String.raw`[^\s"'\`<>|()[\]{},;:*?\\/]`;
/** A path may follow a flag, as in `-I/home/ada/include`. */
const AFTER_FLAG = String.raw`(?<=(?<![\w-])-[A-Za-z])`;
/** An editor's link to a file, such as `vscode://file/…`, counts too. */
const FILE_URL = String.raw`(?:file:\/\/|[a-z-]+:\/\/file(?=\/))?`;
/** Claude Code names a folder after a whole path. */
const FLATTENED_PATH = /^(?:[A-Z]-)?-(?:home|Users|root)-/;
/** A folder's name may hold a space or two where the path goes on after it. */
const PATH = new RegExp(
  String.raw`(?:(?<![\w./~\\-]|\w:(?=\/\/))|${AFTER_FLAG})${FILE_URL}(?:~|[A-Za-z]:)?(?:[/\\]{1,2}(?:${NAME}*[^\s"'\`<>|()[\]{},;:*?\\/.](?: [A-Z]${NAME}*){1,2}(?=[/\\])|${NAME}+))+`,
  "g",
);
const UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
/** Other ids, such as a tenant's, are what a note may be about. */
const SESSION_ID = new RegExp(
  String.raw`(?<=(?:session|resume|conversation)[^\n]{0,24})${UUID}|${UUID}(?=\.jsonl)`,
  "gi",
);

export interface LocalFacts {
  home: string;
  project?: string;
  /** These are the note's files, relative to its repository. */
  files: string[];
  sessionIds: string[];
}

function portablePath(path: string, { home, project, files }: LocalFacts): string | undefined {
  if (SHARED.test(path)) return undefined;
  const inHome = path.replace(HOME, "~");
  // Settings lie at the same place for everyone, but Claude Code names its folders after local paths.
  if (inHome === "~" || (inHome.startsWith("~/.") && !inHome.includes("/projects/"))) return inHome;
  const file = files.find((known) => path.endsWith(`/${known}`));
  if (file) return file;
  const absolute = path.replace(/^~/, () => home);
  const exists = absolute.split("/").length > 2 && existsSync(posix.dirname(absolute));
  const inProject = project ? path.indexOf(`/${project}/`) : -1;
  const isPersonal = PERSONAL.test(path) || inHome.startsWith("~/");
  if (inProject > 0 && (isPersonal || /^\/(?:srv|opt|var|data|work)\//.test(path)))
    return path.slice(inProject + `/${project}/`.length);
  const root = exists ? findRepository(absolute, home)?.root : undefined;
  if (root && root !== absolute && isInside(root, absolute)) return posix.relative(root, absolute);
  if (!isPersonal && !exists) return undefined;
  const name = posix.basename(path);
  return FLATTENED_PATH.test(name) ? "…" : `…/${name}`;
}

/** Paths become relative to their repository, or are cut to the file's name. Session ids are removed. */
export function withoutLocalDetails(text: string, facts: LocalFacts): string {
  const home = facts.home.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const atHome =
    facts.home.length > 1
      ? text.replace(new RegExp(`(?:(?<![\\w.-])|${AFTER_FLAG})${FILE_URL}${home}(?![\\w-])`, "g"), "~")
      : text;
  const portable = atHome.replace(PATH, (written) => {
    const [, path = "", stop = ""] = new RegExp(`^${FILE_URL}(.*?)([.!]*)$`).exec(written) ?? [];
    const replacement = portablePath(path.replace(/\\+/g, "/"), facts);
    return replacement === undefined ? written : replacement + stop;
  });
  // Commits and logs name a session by the start of its id.
  const ids = facts.sessionIds.flatMap((id) =>
    /^[0-9a-f]{8}-/.test(id) ? [id, id.slice(0, 8)] : id.length > 5 ? id : [],
  );
  return ids.reduce((rest, id) => rest.replaceAll(id, "[session]"), portable).replace(SESSION_ID, "[session]");
}
