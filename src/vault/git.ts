import { simpleGit } from "simple-git";
import type { Environment } from "../config/folders.js";
import { MementoError } from "../core/errors.js";

const SILENCE_LIMIT_MS = 60_000;

/** Who the user is and where their git settings are. `GIT_DIR` and its kin must not get through: they name another repository. */
const GIT_VARIABLES = [
  "GIT_AUTHOR_NAME",
  "GIT_AUTHOR_EMAIL",
  "GIT_COMMITTER_NAME",
  "GIT_COMMITTER_EMAIL",
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_NOSYSTEM",
];
const PLAIN_VARIABLES = ["PATH", "HOME", "USER", "EMAIL", "XDG_CONFIG_HOME", "TMPDIR", "TZ"];
const OUR_VARIABLES = { GIT_LITERAL_PATHSPECS: "1", GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0" };

/** Runs one git command and gives its output. Any other exit than 0 throws. */
export type Git = (args: string[], input?: string) => Promise<string>;

/** All that a git which stays on this machine gets to see. */
export function gitEnvironment(env: Environment): Record<string, string> {
  const passed = [...GIT_VARIABLES, ...PLAIN_VARIABLES].flatMap((name) => (env[name] ? [[name, env[name]]] : []));
  return { ...Object.fromEntries(passed), ...OUR_VARIABLES, LC_ALL: "C" };
}

export function gitFailure(
  folder: string,
  command: string | undefined,
  message: string,
  cause?: unknown,
): MementoError {
  if (/spawn git ENOENT/.test(message)) return new MementoError("git", "git was not found", "Install git.", cause);
  if (message.includes("not a git repository (or any"))
    return new MementoError("git", `${folder} is in no git repository`, "Run `git init` there.", cause);
  return new MementoError("git", `git ${command} failed: ${message.trim()}`, `See \`git status\` in ${folder}.`, cause);
}

/** `config` holds `key=value` settings for these commands only. */
export function gitIn(folder: string, env: Environment, config: string[] = []): Git {
  return async (args, input) => {
    try {
      const git = simpleGit({
        baseDir: folder,
        config,
        allowConfig: config.map((setting) => setting.split("=")[0] ?? ""),
        allowEnvironment: [...GIT_VARIABLES, ...Object.keys(OUR_VARIABLES)],
        timeout: { block: SILENCE_LIMIT_MS },
        // By default it stops listening 50 ms after the exit, and takes a silent failure for success.
        completion: { onClose: true, onExit: false },
        errors: (error, { exitCode, stdErr, stdOut }) =>
          error ??
          (exitCode === 0
            ? undefined
            : new Error(Buffer.concat([...stdErr, ...stdOut]).toString() || `exit ${exitCode}`)),
        input: () => input,
      });
      return await git.env(gitEnvironment(env)).raw(args);
    } catch (error) {
      throw gitFailure(folder, args[0], (error as Error).message, error);
    }
  };
}

/** A file that differs from the last commit, with the two letters of `git status --short`. */
export interface Uncommitted {
  state: string;
  path: string;
}

export async function listUncommitted(git: Git, prefix = ""): Promise<Uncommitted[]> {
  const options = ["--porcelain", "-z", "--branch", "--no-renames", "--untracked-files=all"];
  return (await git(["status", ...options, "--", "."]))
    .split("\0")
    .slice(1, -1)
    .map((entry) => ({ state: entry.slice(0, 2), path: entry.slice(3 + prefix.length) }));
}
