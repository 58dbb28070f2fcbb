import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openTranscript, readTranscript } from "../../src/coding-agents/transcript/read.js";

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "memento-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function parseFile(path) {
  const { events, facts } = readTranscript(openTranscript(path));
  const all = [...events];
  return { events: all, live: all.filter(({ turn }) => !facts.abandonedTurns.has(turn)), facts };
}

/** Parses a `Transcript`, or raw content. */
export function parse(content, folder = scratchFolder()) {
  const path = join(folder, "session.jsonl");
  writeFileSync(path, content.text ?? content);
  return parseFile(path);
}

export const textsOf = (events, kind) => events.filter((event) => event.kind === kind).map(({ text }) => text);
