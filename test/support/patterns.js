import { CART, RecallSandbox, WEBHOOK } from "./recall.js";
import { scriptClaude } from "./scripted-claude.js";

export const CACHES = {
  "product-cache": {
    title: "Clear the product cache on write",
    body: "The Redis cache served stale prices after an edit, since no write cleared its key.",
  },
  "session-cache": {
    title: "Clear the session cache at logout",
    body: "A stale Redis key kept people signed in, since logout never cleared the cache.",
  },
  "flag-cache": {
    title: "Clear the flag cache when a flag flips",
    body: "Flags stayed stale for an hour: the Redis cache key was not cleared on write.",
  },
};
export const STOCK_CACHE = {
  title: "Clear the stock cache after an order",
  body: "Stock counts were stale because the Redis cache key was not cleared by the write.",
};
export const MIGRATIONS = {
  "index-lock": {
    title: "Adding an index locked the Postgres table",
    body: "The migration held a lock on the orders table and blocked the deploy.",
  },
  "default-lock": {
    title: "A column default locked the Postgres table",
    body: "The migration rewrote the users table under a lock during the deploy.",
  },
  "constraint-lock": {
    title: "Validating a constraint locked the Postgres table",
    body: "That migration took a lock on the invoices table, and the deploy timed out.",
  },
};
export const OWNER = {
  title: "Give every cache an owner",
  body: "Stale data came from keys that nothing was responsible for.\n\nName the write that clears a cache when adding it.",
  tags: ["caching"],
  certainty: 3,
};
export const OWNER_PATH = "notes/give-every-cache-an-owner.md";

/** A vault in git, with three notes on caches and two on other things. */
export class PatternSandbox extends RecallSandbox {
  constructor(settings) {
    super(settings);
    this.add({ ...CACHES, cart: CART, webhook: WEBHOOK });
    this.git(["init"]);
    this.git(["add", "."]);
    this.git(["commit", "-m", "Notes"]);
    this.answer(OWNER);
  }

  add(notes, properties = {}) {
    for (const [name, note] of Object.entries(notes)) this.note(name, { ...note, ...properties });
  }

  answer(...notes) {
    this.script({ notes });
  }

  script(script) {
    this.calls = scriptClaude(this, script);
  }

  inception(...args) {
    return this.json(["inception", ...args]);
  }

  pattern(path = OWNER_PATH) {
    return this.notes().find((note) => note.path === path);
  }

  edit(path, change) {
    this.write(path, change(this.read(path)));
  }
}
