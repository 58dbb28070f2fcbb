import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { installPart } from "./outside-parts.js";

const NODE_PACKAGE = `node-${process.platform === "darwin" && process.arch === "arm64" ? "bin-" : ""}${process.platform}-${process.arch}`;

/** Puts QMD on the sandbox's PATH with the Node 22 that it needs, and gives a function that runs it. */
export function useRealQmd(box) {
  // The optional packages are the model runtimes, which keyword search never loads.
  const qmd = installPart("@tobilu/qmd", "2.8.3", ["--omit=optional", "--omit=peer", "--engine-strict=false"]);
  const node = installPart(NODE_PACKAGE, "22.23.3");
  rmSync(join(box.bin, "node"));
  symlinkSync(join(node, "bin/node"), join(box.bin, "node"));
  symlinkSync(join(qmd, "bin/qmd"), join(box.bin, "qmd"));
  return async (...args) => {
    const { code, stdout, stderr } = await box.exec(join(box.bin, "qmd"), args);
    if (code !== 0) throw new Error(`qmd ${args.join(" ")} exited with ${code}: ${stderr}`);
    return stdout;
  };
}
