import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { filesUnder } from "./sandbox.js";

/** The files under HOME whose name or bytes hold `word`, apart from git's history and Claude Code's own transcripts. */
export function filesHolding(sandbox, word) {
  return filesUnder(sandbox.home)
    .filter((path) => !/(?:^|\/)\.git\/|^\.claude\/projects\//.test(path))
    .filter((path) => {
      const file = join(sandbox.home, path);
      if (!lstatSync(file).isFile()) return false;
      const bytes = readFileSync(file);
      const isZipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
      return `${path}\n${(isZipped ? gunzipSync(bytes) : bytes).toString("latin1")}`.toLowerCase().includes(word);
    });
}
