import { readFileSync, readlinkSync, statSync } from "node:fs";
import { errorCode } from "./errors.js";

/*
 * An identity reads `pid-start-nsNAMESPACE.BOOT`, with the parts that the system tells. The start time keeps a reused
 * pid from being taken for the same process. A pid means nothing outside its namespace, such as a sandbox's.
 */

const IDENTITY = /^(\d+)(?:-(\d*))?(?:-ns(\d*)\.(\w*))?/;

function unlessRefused(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

let here: { namespace: string; boot: string; hasOwnProc: boolean } | undefined;

function surroundings(): NonNullable<typeof here> {
  here ??= {
    namespace: unlessRefused(() => readlinkSync("/proc/self/ns/pid")).replace(/\D/g, ""),
    boot: unlessRefused(() => readFileSync("/proc/sys/kernel/random/boot_id", "latin1")).slice(0, 8),
    // A sandbox may keep the outer /proc, whose numbers name other processes.
    hasOwnProc: unlessRefused(() => readlinkSync("/proc/self")) === String(process.pid),
  };
  return here;
}

function procStat(pid: number): { state?: string; started?: string } {
  const line = surroundings().hasOwnProc ? unlessRefused(() => readFileSync(`/proc/${pid}/stat`, "latin1")) : "";
  const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
  return { state: fields[0], started: fields[19] };
}

/** An identity from 0.2.0 names no namespace, and is taken to be from ours. */
function parse(identity: string): { pid: number; started: string; namespace: string; boot: string } {
  const ours = surroundings();
  const [, pid, started = "", namespace = ours.namespace, boot = ours.boot] = IDENTITY.exec(identity) ?? [];
  return { pid: Number(pid), started, namespace, boot };
}

export function processIdentity(pid: number): string {
  const { namespace, boot } = surroundings();
  return `${pid}-${procStat(pid).started ?? ""}-ns${namespace}.${boot}`;
}

export const pidOf = (identity: string): number => parse(identity).pid;

export const hasStartTime = (identity: string): boolean => parse(identity).started !== "" && surroundings().hasOwnProc;

/** A process is in sight if its pid means here what it meant to the process itself. */
const isInSight = (identity: string): boolean => parse(identity).namespace === surroundings().namespace;

/** A process in a virtual machine, or from before a restart, does not share the kernel. */
export const sharesKernel = (identity: string): boolean => parse(identity).boot === surroundings().boot;

/** The result is undefined for a process in another namespace, since its pid tells nothing. */
export function isRunning(identity: string): boolean | undefined {
  const { pid, started } = parse(identity);
  if (!(pid > 0)) return false;
  if (!isInSight(identity)) return undefined;
  if (hasStartTime(identity)) {
    const stat = procStat(pid);
    return stat.state !== "Z" && stat.started === started;
  }
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/**
 * `path` is abandoned when the process that made it is gone. One that is out of sight is given `limitMs` since it
 * changed the file.
 */
export function isAbandoned(identity: string, path: string, limitMs: number): boolean {
  const silence = (): number => Math.abs(Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0));
  return !(isRunning(identity) ?? silence() <= limitMs);
}
