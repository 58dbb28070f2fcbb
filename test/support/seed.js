import fc from "fast-check";

fc.configureGlobal({ seed: Number(process.env.MEMENTO_TEST_SEED ?? 20_261), numRuns: 200 });
