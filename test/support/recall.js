import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { stringify } from "yaml";
import { Sandbox } from "./sandbox.js";

export const CART = {
  title: "Sum cart totals in integer cents",
  body: "Adding prices as floats made totals drift by a cent. `total()` now sums integer cents and divides once.",
  tags: ["money", "rounding"],
};
export const WEBHOOK = {
  title: "Webhook handlers must be idempotent",
  body: "Stripe delivers an event more than once, which charged two customers twice. We store the event id.",
  tags: ["stripe", "webhooks"],
};
export const CART_PROMPT = "the cart total is off by a cent on some orders";
export const WEBHOOK_PROMPT = "add a handler for the stripe refund webhook";

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000 - 3_600_000).toISOString();

/** A sandbox with a vault, and a project called shop-api in which its commands and hooks run. */
export class RecallSandbox extends Sandbox {
  constructor(settings) {
    super(settings);
    this.project = this.repository("shop-api");
    this.session = randomUUID();
    this.write(".memento.json", '{"format":1,"additions":99}');
  }

  /** Writes `notes/<name>.md`, or `name` itself when that is a path. */
  note(name, { body = "", ...properties }) {
    return this.write(
      name.endsWith(".md") ? name : `notes/${name}.md`,
      `---\n${stringify(properties)}---\n\n${body}\n`,
    );
  }

  index() {
    return this.json(["reindex"]);
  }

  /** The ids that `search` finds. */
  async search(query, ...args) {
    return (await this.json(["search", query, ...args], { cwd: this.project })).map(({ id }) => id);
  }

  recall(prompt, ...args) {
    return this.json(["recall", prompt, ...args], { cwd: this.project });
  }

  async recalled(prompt, ...args) {
    return (await this.recall(prompt, ...args)).notes.map(({ id }) => id);
  }

  async batch(command, texts, ...args) {
    const input = texts.map((text) => JSON.stringify({ query: text, prompt: text })).join("\n");
    const { stdout, stderr } = await this.run([command, "--batch", ...args], { input, cwd: this.project });
    expect(stderr).toBe("");
    return stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  /** What a hook injects, once it is seen to have behaved. */
  async inject(hook, payload, options) {
    const result = await this.hook(hook, { session_id: this.session, cwd: this.project, ...payload }, options);
    expect(result).toMatchObject({ code: 0, stderr: "" });
    if (result.stdout === "") return "";
    const hookEventName = { prompt: "UserPromptSubmit", tool: "PreToolUse", "session-start": "SessionStart" }[hook];
    const { systemMessage = "Memento learned", ...output } = JSON.parse(result.stdout);
    expect(systemMessage).toMatch(/^Memento (?:learned|recalled).*$/);
    if (hook === "session-start" && !output.hookSpecificOutput) return "";
    expect(output).toEqual({ hookSpecificOutput: { hookEventName, additionalContext: expect.any(String) } });
    return output.hookSpecificOutput.additionalContext;
  }

  onPrompt(prompt, payload) {
    return this.inject("prompt", { prompt, ...payload });
  }

  onRead(path, payload) {
    return this.inject("tool", { tool_name: "Read", tool_input: { file_path: join(this.project, path) }, ...payload });
  }

  async onStart(source = "startup", payload) {
    const text = await this.inject("session-start", { source, ...payload });
    await this.idle();
    return text;
  }

  audit() {
    const log = join(this.state, "logs/recall.jsonl");
    return existsSync(log)
      ? readFileSync(log, "utf8")
          .trimEnd()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
  }

  /** The index, with its write-ahead files if there are any. */
  indexFiles() {
    const folder = join(this.home, ".cache/memento/index");
    return readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
  }
}
