import { rmSync } from "node:fs";
import { join } from "node:path";

export const TOTAL = "export function total(items) {\n  return items.reduce((sum, item) => sum + item.cents, 0);\n}\n";
export const CLEAR = "export function clear(cart) {\n  cart.items.length = 0;\n}\n";
export const NO_TOTAL = "`total()` is no longer in src/cart.js";
const DRAFT = { title: "Sum in cents", body: "`total()` sums integer cents.", files: ["src/cart.js"] };

/** A checkout of a small project, and the commands that a person runs in it. */
export class Shop {
  path = "notes/sum-in-cents.md";

  constructor(box, root, env = {}) {
    Object.assign(this, { box, root, env });
  }

  static start(box, files = { "src/cart.js": TOTAL + CLEAR }) {
    // Times are kept to the second, so on a quick machine this code could pass for newer than a note about it.
    const { env } = box;
    const date = new Date(Date.now() - 2000).toISOString();
    box.env = { ...env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const shop = new Shop(box, box.repository("shop")).commit(files);
    box.env = env;
    return shop;
  }

  /** A clone on another machine, which shares nothing with this one but the vault. */
  elsewhere(name, ...options) {
    const home = join(this.box.root, name);
    this.box.git(["clone", ...options, `file://${this.root}`, join(home, "shop")], this.box.root);
    return new Shop(this.box, join(home, "shop"), { HOME: home, MEMENTO_VAULT_PATH: this.box.vault });
  }

  git(...args) {
    this.box.git(args, this.root);
    return this;
  }

  /** Null deletes a file. */
  write(files) {
    for (const [path, text] of Object.entries(files)) {
      if (text === null) rmSync(join(this.root, path));
      else this.box.write(join(this.root, path), text);
    }
    return this;
  }

  commit(files = {}) {
    return this.write(files).git("add", "--all").git("commit", "--allow-empty", "-m", "Change");
  }

  async save(draft) {
    const input = JSON.stringify({ notes: [{ ...DRAFT, ...draft }] });
    await this.box.json(["save"], { cwd: this.root, env: this.env, input });
    return this;
  }

  verify(...args) {
    return this.box.json(["verify", ...args], { cwd: this.root, env: this.env });
  }

  note() {
    return this.box.notes().find(({ path }) => path === this.path);
  }

  /** The reasons that the note is marked with after a `verify`. */
  async doubts() {
    await this.verify();
    return (this.note().doubtful ?? []).map((reason) => reason.replace("code: ", ""));
  }
}
