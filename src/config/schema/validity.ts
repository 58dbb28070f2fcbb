import { flag } from "./values.js";

export const validitySettings = {
  verify_after_capture: flag()
    .default(true)
    .describe("After each session, check its project's notes against the code, as `memento verify` does."),
};
