import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Transcript } from "../../test/support/transcript.js";
import { readableSession } from "./readable-session.js";
import { readLines } from "./session-history.js";

const SESSIONS = 24;
/** The user and the assistant of a session of moderate length say this many characters. */
const SAID = { least: 3000, most: 55_000 };
/** The prompt was revised on the sessions of git-sync, and a subagent's log is no session. */
const NOT_HELD_OUT = /git-sync|(?:^|\/)(?:agent-|sidechain)/;

function transcriptOf({ id, start, turns }) {
  const transcript = new Transcript({ id, cwd: "/srv/cli", time: Date.parse(start) });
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

function spreadOver(sessions, most) {
  const count = Math.min(most, sessions.length);
  return Array.from({ length: count }, (_, at) => sessions[Math.floor((at * sessions.length) / count)]);
}

function choose(data, scratch, isSubstantial) {
  const fits = ({ file }) => {
    const { saidChars } = readableSession(file);
    return saidChars >= SAID.least && saidChars <= SAID.most && isSubstantial(file);
  };
  const whole = ["transcripts", "codex"]
    .flatMap((folder) => readdirSync(join(data, folder), { recursive: true }).map((path) => join(folder, path)))
    .filter((origin) => origin.endsWith(".jsonl") && !NOT_HELD_OUT.test(origin))
    .sort()
    .map((origin) => ({ origin, file: join(data, origin) }))
    .filter(fits)
    .slice(0, SESSIONS);
  const rebuilt = readLines(join(data, "history/cli/sessions.jsonl"))
    .filter(({ id }) => !whole.some(({ file }) => basename(file).includes(id)))
    .map((session) => ({
      origin: `history/cli, session ${session.n}`,
      file: transcriptOf(session).write(join(scratch, `${session.id}.jsonl`)),
    }))
    .filter(fits);
  const revisedOn = spreadOver(rebuilt, SESSIONS - whole.length);
  return spreadOver(
    rebuilt.filter((session) => !revisedOn.includes(session)),
    SESSIONS,
  );
}

/**
 * The prompt was also revised on the whole transcripts and on an even spread of the history, so the choice is a spread
 * of the rest. It is kept in `dir`, so that a number goes on meaning one session when the product changes.
 */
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
