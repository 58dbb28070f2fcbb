import { describeError, errorCode } from "../core/errors.js";
import { buildProgram } from "./program.js";

// A reader that has had enough, such as `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (errorCode(error) !== "EPIPE") process.exitCode = 1;
  });
  // A terminal may not know its size, as under `script` or `docker exec`.
  if (stream.isTTY) stream.columns ||= 80;
}

buildProgram()
  .parseAsync()
  .catch(async (error) => {
    const { redact } = await import("../core/redact/redact.js");
    process.stderr.write(`memento: ${describeError(error, redact)}\n`);
    process.exitCode = 1;
  });
