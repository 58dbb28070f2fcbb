import { existsSync, readFileSync } from "node:fs";
import { Script } from "node:vm";

/** A bundle runs with the bytecode that the build made for it, if the build used this very Node. */
export function runCompiled(file: string, load: NodeJS.Require): void {
  const bytecode = `${file}.${process.version}-${process.platform}-${process.arch}.bytecode`;
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const source = `(function(require,__filename){${readFileSync(file, "utf8")}\n})`;
  new Script(source, { filename: file, cachedData }).runInThisContext()(load, file);
}
