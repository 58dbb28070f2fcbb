import { join } from "node:path";
import { filesUnder, Sandbox } from "./sandbox.js";

/** A machine of its own, with the few ways in which the tests of sync use one. */
export class Machine extends Sandbox {
  /** Makes the vault as a first write does, without the cost of an install. */
  async begin() {
    await this.save("First note", "The vault starts here.", { args: ["--global"] });
    return this;
  }

  async save(title, body, { args = [], cwd, ...draft } = {}) {
    const input = JSON.stringify({ notes: [{ title, body, ...draft }] });
    return this.json(["save", ...args], { input, cwd });
  }

  sync(...args) {
    return this.json(["sync", ...args]);
  }

  edit(path, from, to) {
    const text = this.read(path);
    if (!text.includes(from)) throw new Error(`${path} does not hold ${from}`);
    this.write(path, text.replace(from, to));
  }

  bare(name = "remote.git", branch = "main") {
    const folder = join(this.root, name);
    this.git(["init", "--bare", folder], this.root);
    this.git(["symbolic-ref", "HEAD", `refs/heads/${branch}`], folder);
    return folder;
  }

  clone(remote, folder = this.vault) {
    this.git(["clone", remote, folder], this.root);
    return this;
  }

  /** The text of every file outside `.git`, by path. */
  files(folder = this.vault) {
    const paths = filesUnder(folder).filter((path) => !path.startsWith(".git/"));
    return Object.fromEntries(paths.map((path) => [path, this.read(join(folder, path))]));
  }

  pathsHolding(text) {
    return Object.entries(this.files()).flatMap(([path, content]) => (content.includes(text) ? path : []));
  }
}

/** Machines that share one vault through a bare repository. `prepare` fills the first before the others clone it. */
export async function sharing(count, prepare = () => {}, settings = {}) {
  const machines = Array.from({ length: count }, () => new Machine(settings));
  const [first, ...others] = machines;
  const remote = first.bare();
  await first.begin();
  await prepare(first);
  await first.sync("--remote", remote);
  for (const other of others) other.clone(remote);
  return Object.assign(machines, { remote });
}
