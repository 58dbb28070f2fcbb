import { existsSync } from "node:fs";
import { join } from "node:path";

/** The body of the stand-in program. It runs in a process of its own. */
function standIn(folder, script, loggedIn, habits) {
  const fs = require("node:fs");
  const args = process.argv.slice(2);
  if (args[0] === "auth") {
    const isIn = loggedIn || Boolean(process.env.ANTHROPIC_API_KEY);
    console.log(JSON.stringify({ loggedIn: isIn, authMethod: isIn ? "claude.ai" : "none" }));
    process.exit(isIn ? 0 : 1);
  }
  const prompt = fs.readFileSync(0, "utf8");
  if (!habits && prompt.includes("<sessions>"))
    return console.log(JSON.stringify({ type: "result", total_cost_usd: 0, structured_output: { habits: [] } }));
  const call = { args, prompt, env: process.env, cwd: process.cwd(), pid: process.pid, parent: process.ppid };
  fs.appendFileSync(`${folder}/calls.jsonl`, `${JSON.stringify(call)}\n`);
  Promise.resolve(typeof script === "function" ? script({ ...call, require, folder }) : script).then((reply) => {
    const success = {
      type: "result",
      is_error: false,
      total_cost_usd: reply.usd ?? 0.01,
      structured_output: { notes: reply.notes, summary: reply.summary, open: reply.open, ...reply.answer },
    };
    process.stdout.write(reply.stdout ?? JSON.stringify(success));
    process.exitCode = reply.code ?? 0;
  });
}

/**
 * Puts a `claude` on the sandbox's PATH. `script` is a reply, or a function without free variables from the call to
 * one. A reply is `{ notes, summary, open, usd }`, with any other fields in `answer`, or `{ stdout, code }` to print as it is. Returns a reader of the calls so far.
 * A call about habits finds none and is not listed, unless `habits` is set.
 */
export function scriptClaude(sandbox, script, { loggedIn = true, habits = false } = {}) {
  const source = typeof script === "function" ? String(script) : JSON.stringify(script);
  const program = `#!${process.execPath}\n(${standIn})(${JSON.stringify(sandbox.root)}, ${source}, ${loggedIn}, ${habits});\n`;
  sandbox.write(join(sandbox.bin, "claude"), program, { mode: 0o755 });
  const log = join(sandbox.root, "calls.jsonl");
  return () =>
    (existsSync(log) ? sandbox.read(log) : "")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
}
