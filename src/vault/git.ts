import { existsSync } from "node:fs";
import { simpleGit } from "simple-git";
import type { Context } from "../config/context.js";
import { withoutDatabaseUrl } from "../config/database-url.js";
import type { Environment } from "../config/folders.js";
import { MementoError } from "../core/errors.js";
import type { Run } from "../processes/process-group.js";
import { ALLOWED_VARIABLES, localEnvironment, remoteEnvironment, withoutPrompts } from "./git-environment.js";

/*
 * Only this file runs git on a vault, and only checkout/git.ts runs it on a user's repository.
 * execa is loaded on demand: only sync needs it, and it would slow every command that commits.
 */

const SILENCE_LIMIT_MS = 60_000;
const MAX_PLUMBING_BYTES = 1024 * 1024 * 1024;

/** A call runs one git command and returns its output. Any exit code other than 0 throws. */
export type Git = (args: string[], input?: string) => Promise<string>;

function gitFailure(folder: string, command: string | undefined, message: string, cause?: unknown): MementoError {
  if (/spawn git ENOENT/.test(message)) return new MementoError("git", "git was not found", "Install git.", cause);
  if (message.includes("not a git repository (or any"))
    return new MementoError("git", `${folder} is in no git repository`, "Run `git init` there.", cause);
  return new MementoError("git", `git ${command} failed: ${message.trim()}`, `See \`git status\` in ${folder}.`, cause);
}

/** Gives the git for everyday commands. `config` holds `key=value` settings for these commands only. */
export function gitIn(folder: string, env: Environment, config: string[] = []): Git {
  return async (args, input) => {
    try {
      const git = simpleGit({
        baseDir: folder,
        config,
        allowConfig: config.map((setting) => setting.split("=")[0] ?? ""),
        allowEnvironment: ALLOWED_VARIABLES,
        timeout: { block: SILENCE_LIMIT_MS },
        // By default simple-git stops listening 50 ms after the exit, and takes a silent failure for success.
        completion: { onClose: true, onExit: false },
        errors: (error, { exitCode, stdErr, stdOut }) =>
          error ??
          (exitCode === 0
            ? undefined
            : new Error(Buffer.concat([...stdErr, ...stdOut]).toString() || `exit ${exitCode}`)),
        input: () => input,
      });
      return await git.env(localEnvironment(env)).raw(args);
    } catch (error) {
      throw gitFailure(folder, args[0], (error as Error).message, error);
    }
  };
}

export interface PlumbingOptions {
  input?: string | Buffer;
  /** These are added to git's environment. */
  variables?: Record<string, string>;
  /** The command answers no by exiting with 1, which then is no failure. */
  isQuestion?: boolean;
}

/**
 * Runs one plumbing command. simple-git is not up to these: it gives text where a blob is bytes, hides the exit code,
 * and waits 50 ms after each command that prints nothing, of which a merge runs many.
 */
export async function runPlumbing(
  { vault, env }: Context,
  args: string[],
  { input = "", variables, isQuestion }: PlumbingOptions = {},
): Promise<{ exitCode: number; stdout: Buffer }> {
  const { execa } = await import("execa");
  const { exitCode, stdout, stderr, shortMessage } = await execa("git", args, {
    cwd: vault,
    env: { ...localEnvironment(env), ...variables },
    extendEnv: false,
    input,
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: MAX_PLUMBING_BYTES,
    reject: false,
  });
  if (exitCode === 0 || (exitCode === 1 && isQuestion)) return { exitCode, stdout: Buffer.from(stdout ?? []) };
  const command = args.find((word) => /^[a-z-]+$/.test(word) && word !== "-c");
  throw gitFailure(vault, command, Buffer.from(stderr ?? []).toString() || `${shortMessage}`);
}

export interface RemoteOptions {
  /** This setting holds a credential, so it goes in the environment, which other users cannot list. */
  secretSetting?: string;
  /** With a limit, nobody is there: git may ask nothing, and is ended when the time is up. */
  unattendedLimitMs?: number;
}

/**
 * Runs one command that reaches a remote, and leaves its failure to the caller. simple-git is not up to these: it
 * refuses variables that credential helpers need, and its time-out ends git but not the ssh that git started.
 */
export async function runWithRemote(
  context: Context,
  args: string[],
  { secretSetting, unattendedLimitMs }: RemoteOptions,
): Promise<Run> {
  const folder = existsSync(context.vault) ? context.vault : "/";
  const env = remoteEnvironment(context.env);
  if (secretSetting) {
    // Every version of git reads this form.
    const quoted = `'${secretSetting.replaceAll("'", "'\\''")}'`;
    env.GIT_CONFIG_PARAMETERS = [env.GIT_CONFIG_PARAMETERS, quoted].filter(Boolean).join(" ");
  }
  const settings = ["http.lowSpeedLimit=1", "http.lowSpeedTime=60", "push.gpgSign=false"];
  if (unattendedLimitMs) settings.push("credential.interactive=false");
  const command = ["-C", folder, ...settings.flatMap((setting) => ["-c", setting]), ...args];
  if (!unattendedLimitMs) {
    const { execa } = await import("execa");
    return execa("git", command, { env: withoutDatabaseUrl(env), extendEnv: false, input: "", reject: false });
  }
  const sshCommand =
    env.GIT_SSH_COMMAND || (await gitIn(folder, context.env)(["config", "core.sshCommand"]).catch(() => "")).trim();
  // A process group of its own has no terminal that ssh could ask on.
  const { runInGroup } = await import("../processes/process-group.js");
  return runInGroup(context.folders, ["git", ...command], {
    env: withoutPrompts(env, sshCommand),
    timeoutMs: unattendedLimitMs,
  });
}

/** This file differs from the last commit. `state` holds the two letters of `git status --short`. */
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
