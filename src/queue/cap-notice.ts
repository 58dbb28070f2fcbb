import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { readRecord, removeFile, writeRecord } from "../core/files.js";
import { localDay } from "../core/time.js";

/* The user hears once a day that a session waits for the daily cap. */

const NOTICE_FORMAT = 1;

const noticePath = (folders: Folders): string => join(folders.state, "cap-notice.json");

function todaysNotice(folders: Folders): { day: string; shown?: boolean } | undefined {
  const notice = readRecord<{ day: string }>(noticePath(folders), NOTICE_FORMAT);
  return notice?.day === localDay(Date.now()) ? notice : undefined;
}

export function raiseCapNotice(folders: Folders): void {
  if (!todaysNotice(folders)) writeRecord(noticePath(folders), NOTICE_FORMAT, { day: localDay(Date.now()) });
}

export const clearCapNotice = (folders: Folders): void => void removeFile(noticePath(folders));

/** The result is true only the first time that it is asked. */
export function takeCapNotice(folders: Folders): boolean {
  const notice = todaysNotice(folders);
  if (!notice || notice.shown) return false;
  writeRecord(noticePath(folders), NOTICE_FORMAT, { ...notice, shown: true });
  return true;
}
