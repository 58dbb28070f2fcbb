import { spawnSync } from "node:child_process";
import type { Environment } from "../config/folders.js";
import { errorCode, MementoError } from "../core/errors.js";

const TIME_LIMIT_MS = 20_000;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;
const PASSED = ["PATH", "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"];
const OURS = {
  LC_ALL: "C",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  // A partial clone would fetch what it lacks, with a program of its own choosing.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "none",
};

/** None of these writes, or runs a hook, filter or diff driver. `status` and `diff` would. */
type Command = "cat-file" | "diff-tree" | "for-each-ref" | "grep" | "ls-files" | "ls-tree" | "merge-base" | "rev-list";

/**
 * Reads a user's repository, whose settings may name programs that must not run. No other file runs git there.
 * Its callers are synchronous, which simple-git is not, and loading execa would slow every save.
 */
export class ReadOnlyGit {
  private readonly env: Environment;

  constructor(
    private readonly root: string,
    env: Environment,
  ) {
    this.env = { ...Object.fromEntries(PASSED.map((name) => [name, env[name]])), ...OURS };
  }

  /** Exit 1 is how git says "none", so it gives no output. Any other failure throws. */
  bytes(command: Command, args: string[], input?: string): Buffer {
    const { status, stdout, stderr, error } = spawnSync("git", ["-c", "core.fsmonitor=", command, ...args], {
      cwd: this.root,
      env: this.env,
      input,
      timeout: TIME_LIMIT_MS,
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    if (!error && (status === 0 || (status === 1 && stderr.length === 0))) return stdout;
    if (errorCode(error) === "ENOENT") throw new MementoError("git", "git was not found", "Install git.", error);
    const cause = String(stderr).split("\n", 1)[0] || error?.message;
    throw new MementoError("git", `git ${command} failed: ${cause}`, `See \`git status\` in ${this.root}.`, error);
  }

  lines(command: Command, args: string[], input?: string): string[] {
    return this.bytes(command, args, input).toString().split("\n").filter(Boolean);
  }

  /** Use this for output that holds paths. */
  fields(command: Command, args: string[]): string[] {
    return this.bytes(command, ["-z", ...args])
      .toString()
      .split("\0")
      .filter(Boolean);
  }
}
