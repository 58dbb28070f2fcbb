import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Transcript } from "../../test/support/transcript.js";

const CODE =
  "export function total(items) {\n  return items.reduce((sum, item) => sum + item.cents * item.quantity, 0); // “cents”\n}\n";
const PROSE = "The handler reads each item, checks its price against the catalogue and reports what differs. ";

/** About 25 KB a turn, most of it file contents, which Claude Code stores twice. */
export function workingTurn(session, turn) {
  session.user(`Look at module ${turn} and tidy it up.`).assistant(PROSE.repeat(4));
  session.tool("Read", { file_path: `${session.cwd}/src/module-${turn}.js` }, CODE.repeat(70));
  session.entries.at(-1).toolUseResult = { file: { content: CODE.repeat(70) } };
  session.edit(`src/module-${turn}.js`).bash("npm test", "ok - a test passes\n".repeat(60)).assistant(PROSE.repeat(10));
}

/** The hardest case for the worker: all of it belongs in the digest. */
export function talkingTurn(session, turn) {
  session.user(`Explain part ${turn}. ${PROSE.repeat(5)}`).assistant(PROSE.repeat(60));
}

/** Writes a transcript of at least `bytes`, a turn at a time. */
export function writeSession(path, bytes, { addTurn = workingTurn, opening, ...options } = {}) {
  const session = new Transcript(options);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "");
  if (opening) session.user(opening);
  for (let turn = 0, size = 0; size < bytes; turn++) {
    addTurn(session, turn);
    const { text } = session;
    appendFileSync(path, text);
    size += Buffer.byteLength(text);
    session.entries = [];
  }
  return path;
}
