import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { cut, oneLine } from "../core/text.js";
import { MINUTE_MS } from "../core/time.js";
import type { Run } from "../processes/process-group.js";
import { runWithRemote } from "../vault/git.js";
import { type Address, scrubCredentials } from "./address.js";

/** This says who waits for a sync: a person who can answer a prompt, a script, or nobody. */
export type Attendance = "terminal" | "script" | "background";

/** The worker's captures wait meanwhile, so a long first transfer is left to the command. */
const TIME_LIMIT_MS = { script: 30 * MINUTE_MS, background: MINUTE_MS };

const CAUSES: [sign: RegExp, cause: string, hint: string][] = [
  [
    /authentication failed|permission denied \(|could not read (?:username|password)|host key verification|error: 40[13]|access denied|permission to .* denied/i,
    "Authentication failed at",
    "Check your key or credential helper, then run `memento sync` in a terminal.",
  ],
  [
    /rejected|declined|failed to push some refs/i,
    "The push was rejected by",
    "Check that you may push to that branch, then run `memento sync`.",
  ],
  [/\.lock': File exists/, "A lock file of git's blocks", "If no git is running, delete it; `git fetch` names it."],
  [
    /not appear to be a git repository|not found|not a git repository/i,
    "There is no repository at",
    "Create it, or give another address.",
  ],
];
const OFFLINE = ["Could not reach", "Nothing is lost: the next sync tries again."] as const;

/** Talks to one remote, and explains its failures. No lock of the vault is held meanwhile. */
export class Network {
  constructor(
    private readonly context: Context,
    private readonly address: Address,
    private readonly attendance: Attendance,
  ) {}

  run(args: string[]): Promise<Run> {
    const { url, secret } = this.address;
    return runWithRemote(this.context, args, {
      secretSetting: secret && `url.${secret.replaceAll("=", "%3D").replaceAll("'", "%27")}.insteadOf=${url}`,
      unattendedLimitMs: this.attendance === "terminal" ? undefined : TIME_LIMIT_MS[this.attendance],
    });
  }

  /** The command must succeed, or the call throws. */
  async read(args: string[]): Promise<string> {
    const run = await this.run(args);
    if (run.exitCode !== 0) throw this.failure(run);
    return run.stdout;
  }

  failure({ stdout, stderr, timedOut }: Run): MementoError {
    const { url, secret = url } = this.address;
    const output = scrubCredentials(`${stderr}\n${stdout}`, secret);
    const [cause, hint] = CAUSES.find(([sign]) => sign.test(output))?.slice(1) ?? OFFLINE;
    const [said = ""] = output
      .split("\n")
      .filter((line) => line.trim() && !/^(?:hint|warning|To |From |Done)/i.test(line));
    const detail = timedOut
      ? "no answer in time"
      : cut(
          oneLine(
            said
              .replace(/^(?:(?:fatal|error|remote|unable to access '.*?'): *)+/, "")
              .replace(`'${url}' `, "")
              .replaceAll(url, "…"),
          ),
          140,
        );
    return new MementoError("sync", `${cause} ${url}${detail && ` (${detail})`}`, String(hint));
  }
}
