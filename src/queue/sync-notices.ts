import { join } from "node:path";
import type { Folders } from "../config/folders.js";
import { listFolder, readRecord, removeFile, writeRecord } from "../core/files.js";

/* A background sync leaves notices for the user, who sees each once, when a session starts. */

const NOTICE_FORMAT = 1;

interface Notice {
  /** The text is dropped once it has been shown. */
  text?: string;
  /** A notice with the same gist as the last on its topic is no news. */
  gist: string;
}

export const noticeFolder = (folders: Folders): string => join(folders.state, "sync-notices");
const noticePath = (folders: Folders, topic: string): string => join(noticeFolder(folders), `${topic}.json`);

export function raiseSyncNotice(folders: Folders, topic: string, text: string, gist: string): void {
  const earlier = readRecord<Notice>(noticePath(folders, topic), NOTICE_FORMAT);
  if (earlier?.text || earlier?.gist !== gist) writeRecord(noticePath(folders, topic), NOTICE_FORMAT, { text, gist });
}

export function clearSyncNotice(folders: Folders, topic: string): void {
  removeFile(noticePath(folders, topic));
}

export function takeSyncNotices(folders: Folders): string | undefined {
  const texts = listFolder(noticeFolder(folders)).flatMap((name) => {
    const file = join(noticeFolder(folders), name);
    const notice = name.endsWith(".json") ? readRecord<Notice>(file, NOTICE_FORMAT) : undefined;
    if (!notice?.text) return [];
    writeRecord(file, NOTICE_FORMAT, { gist: notice.gist });
    return notice.text;
  });
  return texts.length > 0 ? `Memento sync: ${texts.join(" ")}` : undefined;
}
