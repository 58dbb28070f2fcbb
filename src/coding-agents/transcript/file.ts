import { statOf } from "../../core/files.js";
import type { TranscriptFile } from "./events.js";

export function transcriptFile(path: string): TranscriptFile | undefined {
  const stats = statOf(path);
  return stats?.isFile() ? { path, size: stats.size, modified: stats.mtimeMs } : undefined;
}
