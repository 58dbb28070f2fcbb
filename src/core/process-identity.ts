import { readFileSync } from "node:fs";
import { errorCode } from "./errors.js";

function procStat(pid: number): { state: string; started: string } | undefined {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
    return { state: fields[0] ?? "", started: fields[19] ?? "" };
  } catch {
    return undefined;
  }
}

/** `pid-start`: where the system tells the start time, a reused pid is not taken for the same process. */
export function processIdentity(pid: number): string {
  return `${pid}-${procStat(pid)?.started ?? ""}`;
}

export function pidOf(identity: string): number {
  return Number.parseInt(identity, 10);
}

export function hasStartTime(identity: string): boolean {
  return Boolean(identity.split("-")[1]);
}

export function isRunning(identity: string): boolean {
  const pid = pidOf(identity);
  if (!(pid > 0)) return false;
  if (hasStartTime(identity)) {
    const stat = procStat(pid);
    return stat !== undefined && stat.state !== "Z" && stat.started === identity.split("-")[1];
  }
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
