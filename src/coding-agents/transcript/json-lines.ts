import { closeSync, openSync, readSync } from "node:fs";
import { parseJsonObject } from "../../core/files.js";
import { LIMITS } from "../../core/limits.js";
import type { Entry, TranscriptFile } from "./events.js";

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;

/** A part is a transcript up to `size`, from its beginning or from the byte `start`. */
type Part = Pick<TranscriptFile, "path" | "start" | "size">;

/** A line over the limit yields undefined, and is never held in memory. */
export function* readLines({ path, size, start: first = 0 }: Part): Generator<string | undefined> {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size));
    let carried: Buffer[] = [];
    let carriedBytes = 0;
    const finish = (last: Buffer): string | undefined => {
      const fits = carriedBytes + last.length <= LIMITS.transcriptLineBytes;
      const line = fits ? (carriedBytes > 0 ? Buffer.concat([...carried, last]) : last).toString() : undefined;
      carried = [];
      carriedBytes = 0;
      return line;
    };
    for (let position = first; position < size; ) {
      const chunk = buffer.subarray(0, readSync(file, buffer, 0, Math.min(buffer.length, size - position), position));
      if (chunk.length === 0) break;
      position += chunk.length;
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        yield finish(chunk.subarray(start, end));
        start = end + 1;
      }
      carriedBytes += chunk.length - start;
      if (carriedBytes <= LIMITS.transcriptLineBytes) carried.push(Buffer.from(chunk.subarray(start)));
    }
    yield finish(Buffer.alloc(0));
  } finally {
    closeSync(file);
  }
}

/** A writer that died mid-line leaves the next entry on the same line. */
function entryAfterDamage(line: string): Entry | undefined {
  const start = line.lastIndexOf('{"parentUuid":');
  return start > 0 ? parseJsonObject(line.slice(start)) : undefined;
}

/** The objects of a JSONL file are streamed. A damaged line is counted and costs nothing but itself. */
export function* readEntries(file: Part, tally = { entries: 0, damagedLines: 0 }): Generator<Entry> {
  for (const line of readLines(file)) {
    if (line === "" || (line && line[0] !== "{" && line.trim() === "")) continue;
    const whole = line && parseJsonObject(line);
    if (!whole) tally.damagedLines++;
    const entry = whole || (line && entryAfterDamage(line));
    if (!entry) continue;
    tally.entries++;
    yield entry;
  }
}

export function firstEntry(file: Pick<TranscriptFile, "path" | "size">): Entry | undefined {
  const [entry] = readEntries(file);
  return entry;
}
