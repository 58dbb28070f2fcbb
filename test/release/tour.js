import { rmSync } from "node:fs";
import { join } from "node:path";
import { libraryIn } from "../support/library.js";
import { connect } from "../support/mcp-client.js";
import { CACHES, OWNER } from "../support/patterns.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { answerWith } from "../support/snapshot.js";
import { cartDraft, cartSession, Transcript } from "../support/transcript.js";
import { fieldsOf } from "./surface.js";

const session = (digit) => `${digit.repeat(8)}-${digit.repeat(4)}-4000-8000-${digit.repeat(12)}`;
export const SESSIONS = Object.fromEntries(
  ["captured", "imported", "forgotten", "paused", "disabled", "waiting", "statement", "recalling"].map((name, at) => [
    name,
    session(String(at + 1)),
  ]),
);
export const DEPLOY = "We decided to deploy on Tuesdays, because support is fully staffed then.";
export const HABIT = "Split work into meaningful commits";
export const FACT = "From now on, always use pnpm in this repository.";
export const WAITING_FACT = "From now on, always write commit messages in English.";

export const answerWithFact = (text, evidence) =>
  answerWith({ facts: [{ text, evidence, scope: "project", weight: 2, same_as: 0, replaces: [] }] });

/** Uses every command, MCP tool and library call in one home, and collects the fields of their answers. */
export class Tour {
  fields = [];

  constructor(box, database) {
    this.box = box;
    this.database = database;
    this.shop = box.repository("shop", "https://example.com/acme/shop.git");
  }

  saw(name, answer) {
    this.fields.push(...fieldsOf(JSON.parse(JSON.stringify(answer)), name));
    return answer;
  }

  /** An answer is named after its command and flags. */
  async run(args, options) {
    const name = args.filter((word, at) => at === 0 || word.startsWith("--")).join(" ");
    const { stdout, stderr } = await this.box.run([...args, "--json"], { cwd: this.shop, ...options });
    if (!stdout) throw new Error(`memento ${args.join(" ")}: ${stderr}`);
    await this.box.idle();
    return this.saw(name, JSON.parse(stdout));
  }

  save(notes, ...args) {
    return this.run(["save", ...args], { input: JSON.stringify({ notes }) });
  }

  session(name) {
    return new Transcript({ id: SESSIONS[name], cwd: this.shop, time: Date.now() - 60_000 });
  }

  commitCode(text) {
    this.box.write(join(this.shop, "src/cart.js"), text);
    this.box.git(["add", "--all"], this.shop);
    this.box.git(["commit", "-m", "Change the cart"], this.shop);
  }

  async hook(event, transcript, payload, options) {
    const { stdout } = await this.box.hook(event, { ...this.box.payloadFor(transcript), ...payload }, options);
    await this.box.idle();
    if (stdout) this.saw(`hook ${event}`, JSON.parse(stdout));
  }

  async setUp() {
    const { box } = this;
    box.configure({ conversation_retention_days: 0, temporal_decay: false, exclude: ["~/clients"] });
    scriptClaude(box, { notes: [] });
    await this.run(["install", "--dry-run"]);
    await this.run(["install", "--yes", "--experimental"]);
    await this.run(["config", "set", "extra_vaults", "[{path: ~/team, name: team}]"]);
    await this.run(["config", "explain", "exclude"]);
    await this.run(["semantic", "off"]);
    await this.run(["demo"]);
    this.commitCode("export function total(items) {\n  return items.length;\n}\n");
  }

  async capture() {
    const { box } = this;
    const cart = cartSession({ id: SESSIONS.captured, cwd: this.shop });
    scriptClaude(box, { notes: [cartDraft({ body: "`total()` sums integer cents.", files: ["src/cart.js"] })] });
    await this.run(["capture", box.store(cart), "--show-prompt"]);
    await this.run(["capture", box.store(cart)]);

    const logs = "We decided to keep logs for a fortnight, since nobody reads older ones.";
    box.store(this.session("imported").user(logs).assistant("Noted."));
    scriptClaude(box, { notes: [{ title: "Keep logs for a fortnight", body: logs, evidence: [logs] }] });
    await this.run(["import", "--dry-run"]);
    await this.run(["import", "--yes"]);

    scriptClaude(box, answerWithFact("Always use pnpm.", FACT));
    await this.hook("stop", this.session("statement").user(FACT).assistant("Noted."));
    await this.save(Object.values(CACHES));
    await this.save([{ title: "Finish the tax table", body: "The reduced rates are missing." }], "--open-work");
  }

  /** A habit comes from three sessions, another note from auto memory, and a third says when it applies. */
  async learn() {
    const { box } = this;
    // The model is shown six sessions, and only the quotes that are true count.
    const quotes = [1, 2, 3, 4, 5, 6].map((session) => ({ session, text: "in meaningful commits" }));
    const habit = { title: HABIT, body: "Commit each logical step by itself.", cues: [], quotes, notes: [] };
    scriptClaude(box, { notes: [], answer: { habits: [habit] } }, { habits: true });
    for (const [at, task] of ["Fix the cart", "Add the tax table", "Rename the job"].entries()) {
      const transcript = new Transcript({ cwd: this.shop, time: Date.now() - 3_600_000 + at * 60_000 });
      box.store(transcript.user(`${task}, in meaningful commits`).assistant("Done."));
    }
    await this.run(["import", "--yes"]);

    const folder = join(box.claudeFolder, "projects", this.shop.replace(/[^A-Za-z0-9]/g, "-"), "memory");
    box.write(join(folder, "staging.md"), "---\ndescription: Staging resets on Sundays\n---\n\nSeed it again.\n");
    await this.run(["import", "--from", "auto-memory"]);

    await this.save([
      { title: "Migrate on a copy first", body: "A migration locks the orders.", on_command: ["npm run migrate"] },
      { title: "The printer is on the second floor", body: "It was moved there." },
    ]);
    await this.run(["feedback", "the-printer-is-on-the-second-floor", "wrong", "--reason", "It was sold"]);
    await this.run(["install", "--yes", "--agent", "codex"]);
    await this.run(["install", "--yes", "--agent", "gemini"]);
  }

  async read() {
    const asking = this.session("recalling");
    await this.hook("tool", asking, { tool_name: "Read", tool_input: { file_path: join(this.shop, "src/cart.js") } });
    await this.hook("prompt", asking, { prompt: "Why did the Redis product cache serve stale prices after an edit?" });
    await this.hook("session-start", asking, { source: "startup" }, { env: { CLAUDE_PID: String(process.pid) } });
    for (const args of [
      ["search", "cents"],
      ["search", "floating-point", "--sessions"],
      ["recall", "Sum cart totals in integer cents", "--explain"],
      ["ls"],
      ["cat", "sum-cart-totals-in-integer-cents"],
      ["why", "sum-cart-totals-in-integer-cents"],
      ["log"],
      ["timeline"],
      ["open"],
      ["reindex"],
    ])
      await this.run(args);
    await this.run(["search", "--batch"], { input: '{"query": "cents"}\n' });
    await this.run(["recall", "--batch"], { input: '{"prompt": "Sum cart totals in integer cents"}\n' });
  }

  async edit() {
    await this.run(["new", "Old idea", "--stdin"], { input: "It was tried." });
    await this.run(["append", "old-idea", "It failed."]);
    await this.run(["write", "old-idea", "--stdin"], { input: "It was tried twice." });
    await this.run(["mv", "old-idea", "older-idea"]);
    await this.run(["trash", "older-idea"]);
    await this.run(["restore", "older-idea"]);
    await this.run(["trash", "older-idea"]);
    this.saw("restore's list", await this.box.json(["restore"]));
  }

  async keepTrue() {
    const { box } = this;
    scriptClaude(box, { notes: [OWNER] });
    await this.run(["inception", "--show-prompt"]);
    await this.run(["inception"]);
    await this.run(["verify"]);
    this.commitCode("export const currency = 'EUR';\n");
    await this.run(["verify"]);
    await this.run(["review", "--list"]);
    await this.run(["review", "keep-logs-for-a-fortnight", "--keep"]);
    const stale = "---\ntitle: Stale guess\ntype: discovery\nsource: session\ncertainty: 1\ndate: 2020-01-01\n---\n";
    box.write("notes/stale-guess.md", `${stale}\nThe printer may be slow.\n`);
    await this.run(["defrag", "--dry-run", "--explain"]);
    await this.run(["defrag", "--yes"]);
  }

  async share() {
    const { box } = this;
    for (const name of ["remote.git", "team.git"]) box.git(["init", "--bare", name], box.home);
    box.git(["clone", "team.git", "team"], box.home);
    box.git(["config", "user.name", "Test"], join(box.home, "team"));
    await this.run(["promote", "keep-logs-for-a-fortnight", "--to", "team"]);

    // The remote begins with another machine's vault, so this one has to join it.
    const remote = ["sync", "--remote", join(box.home, "remote.git")];
    const laptop = { env: { HOME: join(box.root, "laptop") } };
    const input = JSON.stringify({ notes: [{ title: "Written on the laptop", body: "It came by sync." }] });
    await box.json(["save", "--global"], { ...laptop, input });
    await box.json(remote, laptop);
    await this.run(remote);
  }

  async usePrograms() {
    const { call } = await connect(this.box, this.shop);
    const path = "sum-cart-totals-in-integer-cents";
    for (const [name, input] of Object.entries({
      store: { title: "Warm the queue first", body: "Cold starts time out." },
      append: { path: "warm-the-queue-first", text: "It takes a minute." },
      capture: { session_summary: "Renamed the billing job.", cwd: this.shop, session_id: "reported", agent: "other" },
      search: { query: "cents" },
      get: { path },
      list: {},
      status: {},
      search_sessions: { query: "floating-point", context: 1 },
      why: { path },
      timeline: {},
      feedback: { note: path, verdict: "helpful" },
    }))
      this.saw(`memento_${name}`, await call(name, input));

    const library = await libraryIn(this.box);
    const vault = await library.openVault({ project: this.shop });
    for (const [name, object] of Object.entries({ library, vault, handlers: vault.memoryHandlers() }))
      this.fields.push(...Object.entries(object).map(([key, value]) => `${name}.${key}: ${typeof value}`));
    this.saw("vault.search", await vault.search("cents"));
    this.saw("vault.recall", await vault.recall("Sum cart totals in integer cents"));
    this.saw("vault.save", await vault.save({ title: "Invoices are numbered by year", body: "The law asks for it." }));
    this.saw("vault.systemPrompt", await vault.systemPrompt());
  }

  /** The server is left out of the forgetting, so that a withdrawal stays in the state folder. */
  async forget() {
    const { box } = this;
    const env = { MEMENTO_POSTGRES_URL: this.database.urlOf("alice") };
    await box.json(["config", "set", "search_backend", "postgres"]);
    await box.json(["config", "set", "postgres_share", "[~/memento]"]);

    const merger = "We decided to keep the walrus merger secret until the spring.";
    scriptClaude(box, { notes: [{ title: "Keep the walrus merger secret", body: merger, evidence: [merger] }] });
    await this.hook("session-end", this.session("forgotten").user(merger).assistant("Noted."), {}, { env });
    this.saw("reindex with PostgreSQL", await box.json(["reindex"], { env }));
    await this.run(["forget", "--session", SESSIONS.forgotten, "--dry-run"]);
    await this.run(["forget", "--session", SESSIONS.forgotten, "--yes"]);
    for (const key of ["search_backend", "postgres_share"]) await this.run(["config", "unset", key]);
  }

  /** Leaves what a used home holds between runs: a past pause, a session kept out, jobs that wait and a write. */
  async leaveWork() {
    const { box } = this;
    await this.run(["pause"]);
    const paused = new Transcript({ id: SESSIONS.paused, cwd: this.shop, time: Date.now() - 1000 });
    box.store(paused.user("We decided to hire the narwhal consultancy."));
    await this.run(["resume"]);
    const disabled = this.session("disabled").user("We decided to sell the ocelot division.").assistant("Noted.");
    await this.hook("session-end", disabled, {}, { env: { MEMENTO_DISABLE: "1" } });

    scriptClaude(box, { stdout: JSON.stringify({ is_error: true, api_error_status: 529, result: "Busy" }), code: 1 });
    const waiting = this.session("waiting").user(DEPLOY).assistant("Noted.").user(WAITING_FACT).assistant("Noted.");
    await this.hook("session-end", waiting);
    await this.hook("stop", waiting);
    await this.run(["work"]);
    await this.run(["status"]);
    await this.run(["doctor"]);
    await this.run(["uninstall", "--dry-run"]);

    const gitLock = box.write(".git/index.lock", "");
    await this.run(["new", "Not yet committed"]);
    rmSync(gitLock);
  }

  async take() {
    const steps = "setUp capture learn read edit keepTrue share usePrograms forget leaveWork".split(" ");
    for (const step of steps) await this[step]();
    return this.fields;
  }
}
