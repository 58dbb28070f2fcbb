import { existsSync } from "node:fs";
import { shortenPath } from "../../config/folders.js";
import { cut, oneLine, plural } from "../../core/text.js";
import { withFreshIndex } from "../../search/fresh-index.js";
import { discardIndex, indexPath, isDamage, openForReading } from "../../search/index-file.js";
import { openIndex } from "../../search/note-index.js";
import { commitPending } from "../../vault/commit.js";
import { createVault, hasRepository } from "../../vault/create.js";
import { gitIn } from "../../vault/git.js";
import { checkVaultFormat, commitsTo } from "../../vault/identity.js";
import { listChanges, pathsIn, readCommitProblem } from "../../vault/uncommitted.js";
import { type Check, ok } from "./finding.js";

export const checkVault: Check = ({ vault, folders }) => {
  const place = shortenPath(vault, folders.home);
  if (!existsSync(vault))
    return [
      { level: "problem", detail: `${place} is missing`, mend: "Restore it, or run `memento install` for a new one." },
    ];
  checkVaultFormat(vault);
  return ok(place);
};

export const checkGit: Check = async (context) => {
  const version = (await gitIn("/", context.env)(["--version"])).trim();
  if (!commitsTo(context) || !existsSync(context.vault)) return ok(`${version}; nothing is committed here`);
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
  if (!existsSync(context.vault)) return [];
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
    const database = openForReading(context);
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

const LISTED_NOTES = 20;

/** Such a note is still listed and searched, so this is worth knowing and breaks nothing. */
export const checkNotes: Check = async (context) => {
  if (!existsSync(context.vault)) return [];
  const flawed = await withFreshIndex(context, (database) =>
    database.all<{ path: string; problem: string }>(
      "SELECT path, problem FROM notes WHERE problem IS NOT NULL ORDER BY path",
    ),
  );
  if (flawed.length === 0) return ok("all frontmatter is valid");
  const details = flawed.slice(0, LISTED_NOTES).map(({ path, problem }) => oneLine(`${path}: ${cut(problem, 120)}`));
  if (flawed.length > LISTED_NOTES) details.push(`and ${flawed.length - LISTED_NOTES} more`);
  const mend =
    "Correct the frontmatter in an editor; a value with a colon needs quotes. Until then it is read line by line.";
  return details.map((detail, place) => ({
    level: "note",
    detail,
    mend: place === details.length - 1 ? mend : undefined,
  }));
};
