import { existsSync } from "node:fs";
import { shortenPath } from "../../config/folders.js";
import { withReadableDatabase } from "../../config/read-only-home.js";
import type { Database } from "../../core/sqlite.js";
import { cut, plural } from "../../core/text.js";
import { withFreshIndex } from "../../search/fresh-index.js";
import { discardIndex, indexPath, isDamage, openForReading } from "../../search/index-file.js";
import { openIndex } from "../../search/note-index.js";
import { NOT_WITHHELD } from "../../search/note-role.js";
import { commitPending } from "../../vault/commit.js";
import { createVault, hasRepository } from "../../vault/create.js";
import { gitIn } from "../../vault/git.js";
import { checkVaultFormat, commitsTo } from "../../vault/identity.js";
import { hasVault, missingVault } from "../../vault/presence.js";
import { listChanges, pathsIn, readCommitProblem } from "../../vault/uncommitted.js";
import { type Check, type Finding, ok } from "./finding.js";
import { blockedFolders } from "./folder-checks.js";
import { listed, unfollowedLinks, withheldFiles } from "./layout-checks.js";

export const checkVault: Check = (context) => {
  const { vault, folders } = context;
  const place = shortenPath(vault, folders.home);
  if (!hasVault(context)) {
    const { message, hint } = missingVault(context, place);
    return [{ level: "problem", detail: existsSync(vault) ? message : `${place} is missing`, mend: hint }];
  }
  checkVaultFormat(vault);
  const blocked = blockedFolders(context);
  return blocked.length > 0 ? blocked : ok(place);
};

export const checkGit: Check = async (context) => {
  const version = (await gitIn("/", context.env)(["--version"])).trim();
  if (!commitsTo(context) || !hasVault(context)) return ok(`${version}; nothing is committed here`);
  if (!(await hasRepository(context))) {
    return [
      {
        level: "problem",
        detail: "the vault is in no git repository",
        mend: "Run `git init` there.",
        fix: () => createVault(context),
      },
    ];
  }
  const waiting = pathsIn(listChanges(context)).size;
  if (waiting === 0) return ok(`${version}; all our writes are committed`);
  const problem = readCommitProblem(context);
  return [
    {
      level: problem ? "problem" : "note",
      detail: `${plural(waiting, "file")} to commit${problem ? `. ${problem}` : ""}`,
      mend: problem?.includes("index.lock")
        ? "If no git is running, delete .git/index.lock and run `memento work`."
        : "Run `memento work`.",
      fix: () => commitPending(context),
    },
  ];
};

export const checkIndex: Check = (context) => {
  if (!hasVault(context)) return [];
  const rebuild = (): void => {
    discardIndex(context);
    const index = openIndex(context);
    index.refresh();
    index.close();
  };
  const damaged = {
    level: "problem",
    detail: "it is damaged",
    mend: `Delete ${indexPath(context)}; it is built again.`,
    fix: rebuild,
  } as const;
  try {
    const database = withReadableDatabase(context, indexPath(context), openForReading);
    if (!database)
      return [{ level: "note", detail: "not built yet", mend: "The next session builds it.", fix: rebuild }];
    const verdict = database.get<{ quick_check: string }>("PRAGMA quick_check")?.quick_check;
    database.close();
    return verdict === "ok" ? ok(shortenPath(indexPath(context), context.folders.home)) : [damaged];
  } catch (error) {
    if (isDamage(error)) return [damaged];
    throw error;
  }
};

/** Such a note is still listed and searched, so this is worth knowing and breaks nothing. */
function flawedNotes(database: Database): Finding[] {
  const flawed = database.all<{ path: string; problem: string }>(
    `SELECT path, problem FROM notes WHERE problem IS NOT NULL AND ${NOT_WITHHELD} ORDER BY path`,
  );
  if (flawed.length === 0) return ok("all frontmatter is valid");
  return listed(
    flawed.map(({ path, problem }) => `${path}: ${cut(problem, 120)}`),
    "Correct the frontmatter in an editor; a value with a colon needs quotes. Until then it is read line by line.",
  );
}

export const checkNotes: Check = (context) =>
  hasVault(context)
    ? withFreshIndex(context, (database) => [
        ...flawedNotes(database),
        ...withheldFiles(context, database),
        ...unfollowedLinks(context),
      ])
    : [];
