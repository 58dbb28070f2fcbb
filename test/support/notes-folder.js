import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { filesUnder, Sandbox } from "./sandbox.js";

/** A sandbox whose commands work on someone's own folder of Markdown, through `--dir`. */
export class NotesFolder extends Sandbox {
  constructor(files = {}, settings) {
    super(settings);
    this.vault = join(this.home, "my notes");
    mkdirSync(this.vault);
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  run(args, options) {
    return super.run([args[0], "--dir", this.vault, ...args.slice(1)], options);
  }

  bytes(path) {
    return readFileSync(this.resolve(path));
  }

  /** Every file's text, by its path. */
  contents() {
    return Object.fromEntries(filesUnder(this.vault).map((path) => [path, this.read(path)]));
  }

  async ids(...args) {
    return (await this.json(args)).map(({ id }) => id);
  }

  /** The one line of a command that must fail. */
  async refusal(args, options) {
    const { code, stdout, stderr } = await this.run(args, options);
    if (code !== 1 || stdout !== "" || !/^memento: .*\n$/.test(stderr))
      throw new Error(`memento ${args.join(" ")} exited with ${code}, and printed: ${stdout}${stderr}`);
    return stderr;
  }
}
