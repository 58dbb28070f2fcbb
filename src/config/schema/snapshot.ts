import { flag } from "./values.js";

export const snapshotSettings = {
  snapshot_enabled: flag()
    .default(true)
    .describe(
      "Add what you say should last to [`memory.md`](capture.md#standing-facts). Off, the file is still given to sessions.",
    ),
};
