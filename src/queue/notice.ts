import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { readRecord, removeFile, writeRecord } from "../core/files.js";

/* The notice tells the user that captures are failing. It is shown only once, until they have worked again. */

const NOTICE_FORMAT = 1;

interface Notice {
  text: string;
  shown?: boolean;
}

const noticePath = (folders: Folders): string => join(folders.state, "notice.json");

export function raiseNotice(folders: Folders, text: string): void {
  if (!readRecord<Notice>(noticePath(folders), NOTICE_FORMAT)?.shown)
    writeRecord(noticePath(folders), NOTICE_FORMAT, { text });
}

export function clearNotice(folders: Folders): void {
  removeFile(noticePath(folders));
}

/** Captures work again, though an old job is still parked: the next failure is news. */
export function resetNotice(folders: Folders): void {
  if (readRecord<Notice>(noticePath(folders), NOTICE_FORMAT)?.shown) clearNotice(folders);
}

export function takeNotice(folders: Folders): string | undefined {
  const notice = readRecord<Notice>(noticePath(folders), NOTICE_FORMAT);
  if (!notice || notice.shown) return undefined;
  writeRecord(noticePath(folders), NOTICE_FORMAT, { ...notice, shown: true });
  return notice.text;
}
