import { createRequire } from "node:module";
import { runCompiled } from "./bytecode.js";

/* This is `dist/worker.mjs`, the worker's executable. The worker itself begins in src/worker/main.ts. */

runCompiled(`${import.meta.dirname}/worker-main.cjs`, createRequire(import.meta.filename));
