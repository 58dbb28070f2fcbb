import type { Environment } from "../config/folders.js";

/** These say who the user is and where their git settings are. `GIT_DIR` must not get through: it names another repository. */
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

/** simple-git refuses a variable of git's unless it is told to allow it. */
export const ALLOWED_VARIABLES = [...GIT_VARIABLES, ...Object.keys(OUR_VARIABLES)];

/** A git that stays on this machine sees only these variables. */
export function localEnvironment(env: Environment): Record<string, string> {
  const passed = [...GIT_VARIABLES, ...PLAIN_VARIABLES].flatMap((name) => (env[name] ? [[name, env[name]]] : []));
  return { ...Object.fromEntries(passed), ...OUR_VARIABLES, LC_ALL: "C" };
}

const REPOSITORY_VARIABLE =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|PREFIX|GRAFT_FILE|SHALLOW_FILE|\w*OBJECT_DIRECTOR\w+|QUARANTINE_PATH|CONFIG)$/;

/** A git that reaches a remote sees all but what names another repository, since an agent, a helper or a proxy may need it. */
export function remoteEnvironment(env: Environment): Environment {
  const inherited = Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  return { ...Object.fromEntries(inherited), LC_ALL: "C" };
}

const SSH_OPTIONS = "-o BatchMode=yes -o ConnectTimeout=15 -o ServerAliveInterval=15";
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  // An empty value also keeps git from turning to core.askPass and SSH_ASKPASS.
  GIT_ASKPASS: "",
  SSH_ASKPASS: undefined,
  SSH_ASKPASS_REQUIRE: "never",
  DISPLAY: undefined,
  WAYLAND_DISPLAY: undefined,
  GCM_INTERACTIVE: "never",
};

/** Makes git and ssh fail rather than ask. The user's own `sshCommand` stays, and gains options only if it is ssh itself. */
export function withoutPrompts(env: Environment, sshCommand: string): Environment {
  const command = sshCommand || (env.GIT_SSH ? "" : "ssh");
  const isSsh = /^(?:\S*\/)?ssh(?:\s|$)/.test(command);
  return { ...env, ...NO_PROMPTS, ...(isSsh && { GIT_SSH_COMMAND: `${command} ${SSH_OPTIONS}` }) };
}
