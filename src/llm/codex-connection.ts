/* Of the user's config.toml, only how to reach a model carries over: without it, work would bypass their gateway. */

const CARRIED = new Set([
  "model",
  "model_provider",
  "model_providers",
  "openai_base_url",
  "chatgpt_base_url",
  "forced_login_method",
  "forced_chatgpt_workspace_id",
]);

/** Strings and comments whole, since brackets and line ends mean nothing inside them. */
const TOKEN = /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*|[[\]{}\n]/g;
const FIRST_KEY = /^\s*(\[*)\s*["']?([\w-]+)/;

export interface Connection {
  /** TOML, as the user wrote it: top-level keys first, then tables. */
  toml: string;
  /** The value of each top-level key among them that is a plain string. */
  values: Map<string, string>;
}

/** Each key with its value, and each table's header. What they mean is left to Codex. */
function* statementsOf(toml: string): Generator<string> {
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of `${toml}\n`.matchAll(TOKEN)) {
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth--;
    else if (token === "\n" && depth <= 0) {
      yield toml.slice(start, index).trim();
      start = index + 1;
    }
  }
}

export function connectionIn(config: string): Connection {
  const kept: string[] = [];
  const values = new Map<string, string>();
  let table: string | undefined;
  for (const statement of statementsOf(config)) {
    const [, bracket, key = ""] = FIRST_KEY.exec(statement) ?? [];
    if (bracket || statement.startsWith("[")) table = key;
    if (!CARRIED.has(table ?? key)) continue;
    kept.push(statement);
    const value = /^[^=.]*=\s*["']([^"']+)["']/.exec(statement)?.[1];
    if (table === undefined && value) values.set(key, value);
  }
  return { toml: kept.join("\n"), values };
}
