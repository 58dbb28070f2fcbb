import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(ending))
    .sort()
    .map((file) => join(folder, file));

export const jsonLines = (path) =>
  readFileSync(path, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));

/** The real texts in `data`, by source. For a session these are all that a digest draws on, before it is cut. */
export async function realTexts(data, load) {
  const { openTranscript, readTranscript } = await load("src/coding-agents/transcript/read.ts");
  const transcripts = ["transcripts", "codex"]
    .flatMap((folder) => filesIn(join(data, folder), ".jsonl"))
    .flatMap((path) => [...readTranscript(openTranscript(path)).events])
    .flatMap(({ text, args, command, output, path }) => [text, args, command, output, path]);
  const histories = filesIn(join(data, "history"), "sessions.jsonl")
    .flatMap(jsonLines)
    .flatMap(({ turns }) => turns)
    .flatMap(({ prompt, reply, branch, actions }) => [
      ...[prompt, reply, branch],
      ...actions.flatMap(({ file, command, error }) => [file, command, error]),
    ]);
  const isText = (text) => typeof text === "string" && text !== "";
  return {
    "notes-til": filesIn(join(data, "notes-til"), ".md").map((path) => readFileSync(path, "utf8")),
    transcripts: transcripts.filter(isText),
    histories: histories.filter(isText),
  };
}
