import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "yaml";

export const readLines = (path) =>
  readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The labelled sessions of a history, each with its labels and the notes that the sessions before it left. */
export function labelledSessions(folder) {
  const [sessions, captures] = ["sessions", "vault"].map((name) => readLines(join(folder, `${name}.jsonl`)));
  return readLines(join(folder, "labels.jsonl")).map(({ session: n, needs, related }) => ({
    ...sessions.find((session) => session.n === n),
    needs,
    onTopic: new Set([...related, ...needs.map(({ note }) => note)]),
    files: Object.assign({}, ...captures.filter(({ after }) => after < n).map(({ files }) => files)),
  }));
}

/** A note with its dates moved on by `shiftMs`, and with the properties that say when it applies. */
export function laidOut(text, shiftMs, { note: _, ...triggers } = {}) {
  const [, frontmatter, body] = /^---\n([\s\S]*?\n)---\n([\s\S]*)/.exec(text);
  const properties = parseDocument(frontmatter);
  const moved = (date) => new Date(Date.parse(date.length > 10 ? `${date}Z` : date) + shiftMs).toISOString();
  for (const key of ["date", "superseded-on"].filter((name) => properties.has(name))) {
    const date = String(properties.get(key));
    properties.set(key, moved(date).slice(0, date.length));
  }
  for (const [key, value] of Object.entries(triggers))
    if (value === true || value.length > 0) properties.set(key, value);
  return {
    title: properties.get("title"),
    text: `---\n${properties.toString({ lineWidth: 0 })}---\n${body}`,
  };
}
