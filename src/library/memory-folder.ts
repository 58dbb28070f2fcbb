import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { realPath, statOf } from "../core/files.js";
import { chosenPath } from "../notes/chosen-path.js";
import { resolveInVault } from "../vault/paths.js";

const ROOT = "/memories";

/** A model sees only this one folder of the vault, as `/memories`. */
export class MemoryFolder {
  readonly folder: string;

  constructor(
    readonly context: Context,
    folder: string,
  ) {
    this.folder = chosenPath(context.vault, folder.replace(/(?<=.)\/$/, ""));
  }

  /** The result is a path in the vault. No dot, escape or symbolic link takes it out of the folder. */
  locate(shown: string): string {
    const names = shown.replace(/\/$/, "").split("/").slice(2);
    const path = [this.folder, ...names].join("/");
    const isPlain = !names.some((name) => /^(?:\.|$)|\\|\0|%2e|%2f|%5c/i.test(name));
    const { vault } = this.context;
    if (`${shown}/`.startsWith(`${ROOT}/`) && isPlain && resolveInVault(vault, path) === join(realPath(vault), path))
      return path;
    throw new MementoError(
      "outside-vault",
      `${shown} is not a path inside ${ROOT}`,
      `Use one such as ${ROOT}/topic.md.`,
    );
  }

  /** This works like `locate`, for a file that is about to be made. */
  locateNew(shown: string): string {
    const path = this.locate(shown);
    if (path === this.folder || this.isFolder(path))
      throw new MementoError("conflict", `${shown} is a folder`, "Name a file.");
    return chosenPath(this.context.vault, path);
  }

  shown(path: string): string {
    return ROOT + path.slice(this.folder.length);
  }

  isFolder(path: string): boolean {
    return statOf(join(this.context.vault, path))?.isDirectory() === true;
  }

  /** The result lists the file at `path`, or the files below it. Hidden files and symbolic links are left out. */
  filesAt(path: string): string[] {
    if (!this.isFolder(path)) return statOf(join(this.context.vault, path))?.isFile() ? [path] : [];
    return readdirSync(join(this.context.vault, path), { withFileTypes: true })
      .filter((entry) => !entry.name.startsWith(".") && !entry.isSymbolicLink())
      .flatMap((entry) => this.filesAt(`${path}/${entry.name}`))
      .sort();
  }
}
