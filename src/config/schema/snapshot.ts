import { flag } from "./values.js";

export const snapshotSettings = {
  snapshot_enabled: flag()
    .default(true)
    .describe("Add what you say should last to [`memory.md`](snapshot.md). Off, the file is still given to sessions."),
};
