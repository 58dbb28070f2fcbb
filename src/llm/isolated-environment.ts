import { delimiter, dirname } from "node:path";
import type { Environment } from "../config/folders.js";
import { WORKER_GUARD } from "../config/off-switches.js";

/** These variables tie a process to the Claude Code or Codex session that started us. */
const OF_THE_SESSION = [
  /^(?:PWD|OLDPWD)$/,
  /^(?:CLAUDECODE|CLAUDE_(?:PID|PROJECT_DIR|ENV_FILE|PLUGIN_\w+)|CLAUDE_CODE_(?:SESSION_\w+|CHILD_SESSION|ENTRYPOINT|SSE_PORT))$/,
  /^CODEX_(?:THREAD_ID|SESSION_ID|SQLITE_HOME|(?:SANDBOX|PERMISSION|ROLLOUT|EXEC_SERVER|MCP|TOOL_CALL)\w*)$/,
];

/** An agent's program runs in this environment when it serves as a model. */
export function isolatedEnvironment(env: Environment): Environment {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !OF_THE_SESSION.some((rule) => rule.test(name)))),
    // A program that is a script needs Node, which a hook's PATH may lack.
    PATH: [env.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter),
    [WORKER_GUARD]: "1",
  };
}
