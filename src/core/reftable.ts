import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";

/* A hook needs the branch and may not wait for git, so this reads HEAD, and only HEAD, from git's reftable format. */

/** Refs are sorted, and only a few names such as AUTO_MERGE come before HEAD. */
const OPENING_BYTES = 16 * 1024;
const REF_BLOCK = "r".charCodeAt(0);
const SYMBOLIC = 3;

function openingOf(path: string): Buffer {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(OPENING_BYTES);
    return buffer.subarray(0, readSync(file, buffer));
  } finally {
    closeSync(file);
  }
}

/**
 * The result is undefined when the table does not mention HEAD. A detached HEAD has no target, and a damaged table
 * throws.
 */
export function headIn(table: Buffer): { target?: string } | undefined {
  const version = table.toString("latin1", 0, 4) === "REFT" ? table.readUInt8(4) : 0;
  if (version !== 1 && version !== 2) throw new RangeError("This is no reftable that we know.");
  const hashBytes = version === 2 && table.toString("latin1", 24, 28) === "s256" ? 32 : 20;
  let at = version === 1 ? 24 : 28;
  const number = (): number => {
    for (let value = 0; ; value = (value + 1) * 128) {
      const byte = table.readUInt8(at++);
      value += byte & 127;
      if (byte < 128) return value;
    }
  };
  const text = (length: number): string => {
    at += length;
    if (at > table.length) throw new RangeError("The reftable is cut short.");
    return table.toString("utf8", at - length, at);
  };
  // The first block's length includes the file's header.
  for (let start = 0; table[at] === REF_BLOCK; start = at) {
    const end = start + table.readUIntBE(at + 1, 3);
    const recordsEnd = end > table.length ? table.length : end - 2 - 3 * table.readUInt16BE(end - 2);
    at += 4;
    for (let name = ""; at < recordsEnd; ) {
      const [shared, lengthAndType] = [number(), number()];
      const type = lengthAndType % 8;
      name = name.slice(0, shared) + text(Math.floor(lengthAndType / 8));
      if (name > "HEAD") return undefined;
      number();
      const value = text(type === SYMBOLIC ? number() : type * hashBytes);
      if (name === "HEAD") return { target: type === SYMBOLIC ? value : undefined };
    }
    at = Math.max(at, end);
    while (table[at] === 0) at++;
  }
  return undefined;
}

/** The result is the ref that HEAD points to. Each worktree has tables of its own, listed oldest first. */
export function reftableHead(gitFolder: string): string | undefined {
  const folder = join(gitFolder, "reftable");
  for (let tries = 0; tries < 3; tries++) {
    try {
      for (const name of readFileSync(join(folder, "tables.list"), "utf8").split("\n").filter(Boolean).reverse()) {
        const head = headIn(openingOf(join(folder, name)));
        if (head) return head.target;
      }
      break;
    } catch {
      // Git may have merged the tables since the list was read.
    }
  }
  return undefined;
}
