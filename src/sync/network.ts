import { existsSync } from "node:fs";
import { execa } from "execa";
import type { Context } from "../config/context.js";
import { withoutDatabaseUrl } from "../config/database-url.js";
import type { Environment } from "../config/folders.js";
import { MementoError } from "../core/errors.js";
import { cut, oneLine } from "../core/text.js";
import { MINUTE_MS } from "../core/time.js";
import { type Run, runInGroup } from "../llm/process-group.js";
import { gitIn } from "../vault/git.js";
import { type Address, scrubCredentials } from "./address.js";

/** Who waits for a sync: a person who can answer a prompt, a script, or nobody. */
export type Attendance = "terminal" | "script" | "background";

/** The worker's captures wait meanwhile, so a long first transfer is left to the command. */
const TIME_LIMIT_MS = { script: 30 * MINUTE_MS, background: MINUTE_MS };
/** They name another repository. All else may be what an agent, a helper or a proxy needs. */
const REPOSITORY_VARIABLE =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|PREFIX|GRAFT_FILE|SHALLOW_FILE|\w*OBJECT_DIRECTOR\w+|QUARANTINE_PATH|CONFIG)$/;
const SSH_OPTIONS = "-o BatchMode=yes -o ConnectTimeout=15 -o ServerAliveInterval=15";
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  // Empty, it also keeps git from turning to core.askPass and SSH_ASKPASS.
  GIT_ASKPASS: "",
  SSH_ASKPASS: undefined,
  SSH_ASKPASS_REQUIRE: "never",
  DISPLAY: undefined,
  WAYLAND_DISPLAY: undefined,
  GCM_INTERACTIVE: "never",
};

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

/** The user's own ssh command stays, with the options that make it fail rather than ask. */
async function batchSsh({ vault, env }: Context): Promise<Environment> {
  const configured = (): Promise<string> =>
    gitIn(existsSync(vault) ? vault : "/", env)(["config", "core.sshCommand"]).catch(() => "");
  const command = env.GIT_SSH_COMMAND || (await configured()).trim() || (env.GIT_SSH ? "" : "ssh");
  return /^(?:\S*\/)?ssh(?:\s|$)/.test(command) ? { GIT_SSH_COMMAND: `${command} ${SSH_OPTIONS}` } : {};
}

/** Runs the git commands that reach a remote. No lock of the vault is held meanwhile. */
export class Network {
  constructor(
    private readonly context: Context,
    private readonly address: Address,
    private readonly attendance: Attendance,
  ) {}

  async run(args: string[]): Promise<Run> {
    const { vault, folders } = this.context;
    const { url, secret } = this.address;
    const inherited = Object.entries(this.context.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
    const env: Environment = { ...Object.fromEntries(inherited), LC_ALL: "C" };
    const settings = ["http.lowSpeedLimit=1", "http.lowSpeedTime=60", "push.gpgSign=false"];
    if (this.attendance !== "terminal") settings.push("credential.interactive=false");
    // In the environment, which other users cannot list, and in the form that every git reads.
    const rewrite =
      secret &&
      `'url.${secret.replaceAll("=", "%3D").replaceAll("'", "%27")}.insteadOf=${url.replaceAll("'", "'\\''")}'`;
    if (rewrite) env.GIT_CONFIG_PARAMETERS = [env.GIT_CONFIG_PARAMETERS, rewrite].filter(Boolean).join(" ");
    const command = ["-C", existsSync(vault) ? vault : "/", ...settings.flatMap((setting) => ["-c", setting]), ...args];
    if (this.attendance === "terminal")
      return execa("git", command, { env: withoutDatabaseUrl(env), extendEnv: false, input: "", reject: false });
    // Its own session has no terminal that ssh could ask on.
    return runInGroup(folders, ["git", ...command], {
      env: { ...env, ...NO_PROMPTS, ...(await batchSsh(this.context)) },
      timeoutMs: TIME_LIMIT_MS[this.attendance],
    });
  }

  /** The output of a command that must succeed. */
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
