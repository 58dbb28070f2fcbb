import { join } from "node:path";
import { Sandbox } from "./sandbox.js";
import { scriptClaude } from "./scripted-claude.js";
import { Transcript } from "./transcript.js";

export const TITLE = "Split work into meaningful commits";
export const NOTE = "notes/split-work-into-meaningful-commits.md";

/** The model quotes each session that speaks of commits, and names each note that does. A test may set other fields. */
function findCommitHabit({ prompt, require, folder }) {
  const fs = require("node:fs");
  const changes = JSON.parse(fs.readFileSync(`${folder}/habit.json`, "utf8"));
  if (changes.stdout) return changes;
  const quotes = [...prompt.matchAll(/<session number="(\d+)"[^>]*>([^<]*)/g)].flatMap(([, session, said]) => {
    const [text] = /\w+ meaningful commits/.exec(said) ?? [];
    return text ? { session: Number(session), text } : [];
  });
  const notes = [...prompt.matchAll(/<note number="(\d+)"[^>]*>[^<]*commits/g)].map(([, number]) => Number(number));
  const habit = {
    title: "Split work into meaningful commits",
    body: "Commit each logical step by itself.",
    cues: ["commit this"],
    quotes,
    notes,
    ...changes,
  };
  return { stdout: JSON.stringify({ type: "result", structured_output: { notes: [], habits: [habit] } }) };
}

/** Each call of `say` captures a session that is not substantial. */
export class HabitBox extends Sandbox {
  time = Date.now() - 3_600_000;

  constructor(settings) {
    super(settings);
    this.shop = this.repository("shop", "https://example.com/team/shop.git");
    this.calls = scriptClaude(this, findCommitHabit, { habits: true });
    this.answerWith({});
  }

  answerWith(changes) {
    this.write(join(this.root, "habit.json"), JSON.stringify(changes));
  }

  session(text, options) {
    this.time += 10_000;
    return new Transcript({ cwd: this.shop, time: this.time, ...options }).user(text).assistant("Done.");
  }

  async say(text, options) {
    const session = this.session(text, options);
    await this.capture(session);
    return session;
  }

  /** An import is the quickest way to capture several sessions. */
  async sayAll(texts, options) {
    const sessions = texts.map((text) => this.session(text, options));
    for (const session of sessions) this.store(session);
    await this.json(["import", "--yes"]);
    return sessions;
  }

  askThrice(options) {
    return this.sayAll(
      [
        "can you do meaningful commits?",
        "new branch, make meaningful commits",
        "fix the cart, with meaningful commits",
      ],
      options,
    );
  }
}
