import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/* `run.sh` passes the folders first. These scripts must load on a Node that is too old, in order to say so. */

const [, , data, state, stamp, ...rest] = process.argv;

export const args = rest;
export const folderArgs = [data, state, stamp];
export const root = dirname(dirname(fileURLToPath(import.meta.url)));
export const launcher = join(data, "bin", "memento");
export const installed = join(data, "current");
export const earlySessions = join(state, "early-sessions");
export const workFolder = dirname(stamp);
export const readyStamp = `${stamp}.ready`;
export const failureFile = `${stamp}.failed`;

export const isInstalled = () => existsSync(launcher) && existsSync(join(installed, "dist", "memento.cjs"));

export function readJson(path) {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

export function writeRecord(path, record) {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.${process.pid}`, JSON.stringify({ ...record, format: 1 }), { mode: 0o600 });
  renameSync(`${path}.${process.pid}`, path);
}
