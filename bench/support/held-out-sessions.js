import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Transcript } from "../../test/support/transcript.js";
import { readableSession } from "./readable-session.js";
import { readLines } from "./session-history.js";

const SESSIONS = 24;
/** The user and the assistant of a session of moderate length say this many characters. */
const SAID = { least: 1000, most: 90_000 };
/** The prompt was revised after judging the whole transcripts, all of `cli`, and the sessions of `git-sync` from this one on. */
const FIRST_REVISED_ON = 25;

function transcriptOf({ id, start, turns }) {
  const transcript = new Transcript({ id, cwd: "/srv/git-sync", time: Date.parse(start) });
  for (const { prompt, branch, actions, reply } of turns) {
    transcript.branch = branch || "main";
    transcript.user(prompt);
    for (const { tool, file, command, error } of actions) {
      const input = file === undefined ? { command } : { file_path: resolve(transcript.cwd, file) };
      transcript.tool(tool, input, error ?? "", Boolean(error));
    }
    if (reply) transcript.assistant(reply);
  }
  return transcript;
}

function choose(data, scratch, isSubstantial) {
  const isModerate = (file) => {
    const { saidChars } = readableSession(file);
    return saidChars >= SAID.least && saidChars <= SAID.most;
  };
  const published = readdirSync(join(data, "transcripts"), { recursive: true }).join();
  const candidates = readLines(join(data, "history/git-sync/sessions.jsonl"))
    .filter(({ n }) => n < FIRST_REVISED_ON)
    .reverse();
  const chosen = [];
  for (const session of candidates.filter(({ id }) => !published.includes(id))) {
    const file = transcriptOf(session).write(join(scratch, `${session.id}.jsonl`));
    if (isModerate(file) && isSubstantial(file))
      chosen.push({ origin: `history/git-sync, session ${session.n}`, file });
    if (chosen.length === SESSIONS) break;
  }
  return chosen;
}

/** The choice is kept in `dir`, so that a number goes on meaning one session when the product changes. */
export function heldOutSessions(data, dir, scratch, isSubstantial) {
  const list = join(dir, "sessions.json");
  if (!existsSync(list)) {
    const sessions = choose(data, scratch, isSubstantial).map(({ origin, file }, at) => {
      const number = String(at + 1).padStart(2, "0");
      copyFileSync(file, join(dir, `${number}.transcript.jsonl`));
      writeFileSync(join(dir, `${number}.session.md`), readableSession(file).text);
      return { number, origin };
    });
    writeFileSync(list, JSON.stringify(sessions, null, 2));
  }
  return JSON.parse(readFileSync(list, "utf8"));
}
