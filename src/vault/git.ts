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

/** Runs one git command and gives its output. Any other exit than 0 throws. */
export type Git = (args: string[], input?: string) => Promise<string>;

/** `config` holds `key=value` settings for these commands only. */
export function gitIn(folder: string, env: Environment, config: string[] = []): Git {
  const passed = Object.fromEntries(
    [...GIT_VARIABLES, ...PLAIN_VARIABLES].flatMap((name) => (env[name] ? [[name, env[name]]] : [])),
  );
  const ours = { GIT_LITERAL_PATHSPECS: "1", GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0" };
  return async (args, input) => {
    try {
      const git = simpleGit({
        baseDir: folder,
        config,
        allowConfig: config.map((setting) => setting.split("=")[0] ?? ""),
        allowEnvironment: [...GIT_VARIABLES, ...Object.keys(ours)],
        timeout: { block: SILENCE_LIMIT_MS },
        // By default it stops listening 50 ms after the exit, and takes a silent failure for success.
        completion: { onClose: true, onExit: 2000 },
        errors: (error, { exitCode, stdErr, stdOut }) =>
          error ??
          (exitCode === 0
            ? undefined
            : new Error(Buffer.concat([...stdErr, ...stdOut]).toString() || `exit ${exitCode}`)),
        input: () => input,
      });
      return await git.env({ ...passed, ...ours, LC_ALL: "C" }).raw(args);
    } catch (error) {
      const { message } = error as Error;
      if (/spawn git ENOENT/.test(message)) throw new MementoError("git", "git was not found", "Install git.", error);
      throw new MementoError(
        "git",
        `git ${args[0]} failed: ${message.trim()}`,
        `See \`git status\` in ${folder}.`,
        error,
      );
    }
  };
}
