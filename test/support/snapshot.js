import { join } from "node:path";
import { filesUnder, Sandbox } from "./sandbox.js";
import { Transcript } from "./transcript.js";

/** A reply for `scriptClaude`. */
export const answerWith = (answer) => ({
  stdout: JSON.stringify({ type: "result", is_error: false, total_cost_usd: 0.001, structured_output: answer }),
});

export class SnapshotSandbox extends Sandbox {
  clock = Date.now() - 3_600_000;

  /** Each session is later than the one before. */
  session(project = "shop-api", options) {
    this.clock += 60_000;
    return new Transcript({ cwd: join(this.home, project), time: this.clock, ...options });
  }

  /** Fires Stop, which must be silent, and waits for the worker. */
  async stop(session, { payload, ...options } = {}) {
    const result = await this.hook("stop", { ...this.payloadFor(session), ...payload }, options);
    if (result.code !== 0 || result.stdout + result.stderr !== "") throw new Error(JSON.stringify(result));
    await this.idle();
    return session;
  }

  say(text, project) {
    return this.stop(this.session(project).user(text).assistant("Noted."));
  }

  /** The lines of memory.md that came from sessions, without their marks. */
  facts() {
    const text = filesUnder(this.vault).includes("memory.md") ? this.read("memory.md") : "";
    return [...text.matchAll(/^- (.*) <!-- memento:/gm)].map(([, fact]) => fact);
  }

  /** What a new session in `project` is given of memory.md. */
  async snapshotFor(project) {
    const { stdout } = await this.hook("session-start", {
      ...this.payloadFor(this.session(project)),
      source: "startup",
    });
    await this.idle();
    const briefing = JSON.parse(stdout || "{}").hookSpecificOutput?.additionalContext ?? "";
    return /\[Standing rules\]\n([\s\S]*?)(?:\n\n|\n<\/memento-notes>)/.exec(briefing)?.[1] ?? "";
  }

  queued() {
    return filesUnder(join(this.state, "queue")).map((name) => this.read(join(this.state, "queue", name)));
  }
}
