import { failureFile, readJson } from "./places.js";

/* This answers for `memento` until the program is built. */

const failure = readJson(failureFile);
console.error(failure ? `${failure.problem} ${failure.mend}` : "Memento is still being set up. Try again in a minute.");
process.exitCode = 1;
