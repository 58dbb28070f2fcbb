import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Builds a transcript in Claude Code's shape, an entry a second from `time`. */
export class Transcript {
  entries = [];
  parent = null;

  constructor({
    id = randomUUID(),
    cwd = "/srv/shop-api",
    branch = "main",
    time = Date.now() - 60_000,
    ...extra
  } = {}) {
    Object.assign(this, { id, cwd, branch, time, extra });
  }

  entry(type, fields) {
    const uuid = randomUUID();
    this.time += this.entries.length < 30 ? 1000 : 1;
    this.entries.push({
      parentUuid: this.parent,
      isSidechain: false,
      type,
      uuid,
      timestamp: new Date(this.time).toISOString(),
      entrypoint: "cli",
      cwd: this.cwd,
      sessionId: this.id,
      version: "2.1.358",
      gitBranch: this.branch,
      ...this.extra,
      ...fields,
    });
    this.parent = uuid;
    return this;
  }

  user(content, fields) {
    return this.entry("user", { message: { role: "user", content }, ...fields });
  }

  assistant(text, fields) {
    return this.entry("assistant", { message: { role: "assistant", content: [{ type: "text", text }] }, ...fields });
  }

  command(name, args = "") {
    return this.user(`<command-name>${name}</command-name>\n<command-args>${args}</command-args>`);
  }

  tool(name, input, content = "ok", failed = false) {
    const id = `toolu_${randomUUID()}`;
    this.entry("assistant", { message: { role: "assistant", content: [{ type: "tool_use", id, name, input }] } });
    return this.user([{ type: "tool_result", tool_use_id: id, content, is_error: failed }]);
  }

  edit(...files) {
    for (const file of files) this.tool("Edit", { file_path: join(this.cwd, file), old_string: "a", new_string: "b" });
    return this;
  }

  bash(command, output = "", failed = false) {
    return this.tool("Bash", { command }, output, failed);
  }

  get text() {
    return this.entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
  }

  write(path) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, this.text);
    return path;
  }
}

export const ROOT_CAUSE = "The root cause was floating-point addition of prices in the cart total.";

/** A session that is substantial by its three edits, and ends in `ROOT_CAUSE`. */
export function cartSession(options) {
  return new Transcript(options)
    .user("The cart total is off by a cent. Find out why and fix it.")
    .edit("src/cart.js", "src/tax.js", "test/cart.test.js")
    .assistant(ROOT_CAUSE);
}

export const cartDraft = (changes) => ({
  title: "Sum cart totals in integer cents",
  body: "Adding prices as floats made totals drift by a cent.",
  type: "bugfix",
  tags: ["money"],
  certainty: 3,
  evidence: [ROOT_CAUSE],
  ...changes,
});
