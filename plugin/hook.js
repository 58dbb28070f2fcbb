import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { args, earlySessions, failureFile, folderArgs, isInstalled, readJson, root, writeRecord } from "./places.js";

/* This stands in for the hooks until the program is built. It leaves all slow work to a detached process. */

const [occasion, event] = args;
const isAttended = process.env.CLAUDE_CODE_SESSION_ATTENDED !== "0";

function setUp(...more) {
  const script = join(root, "plugin", "set-up.js");
  spawn(process.execPath, [script, ...folderArgs, ...more], { cwd: "/", detached: true, stdio: "ignore" }).unref();
}

const show = (systemMessage) => console.log(JSON.stringify({ systemMessage }));

const isRecorded = (id) =>
  existsSync(earlySessions) &&
  readdirSync(earlySessions).some((name) => readJson(join(earlySessions, name))?.sessionId === id);

function replay(hook, isNeeded = () => true) {
  const { session_id, transcript_path, cwd } = JSON.parse(readFileSync(0, "utf8"));
  if (session_id && isNeeded(session_id)) setUp("replay", hook, JSON.stringify({ session_id, transcript_path, cwd }));
}

function handle() {
  if (occasion === "early") return replay(event);
  // A session in which the plugin was installed had no start, and the sweep takes only sessions whose start was seen.
  if (occasion === "prompt") replay("late-start", (id) => !isRecorded(id));
  const failure = readJson(failureFile);
  const isStart = occasion === "start";
  // Without a program nothing is captured, so each start says so. A failed update is told once.
  const isToBeTold = isAttended && isStart && !isInstalled();
  if (failure && (isToBeTold || (isAttended && !failure.shown))) {
    writeRecord(failureFile, { ...failure, shown: true });
    show(`${failure.problem} ${isStart ? "It is trying again in the background." : failure.mend}`);
  } else if (isToBeTold) show("Memento is setting itself up in the background. It will catch up on this session.");
  if (isStart) setUp("build", occasion);
}

try {
  if (!process.env.MEMENTO_WORKER) handle();
} catch (error) {
  // A hook exits 0 whatever happens.
  console.error(`memento: ${error.message}`);
}
