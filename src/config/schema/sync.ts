import { flag } from "./values.js";

export const syncSettings = {
  auto_sync: flag()
    .default(false)
    .describe(
      "[Sync](sync.md) in the background, after a capture and when a session starts, " +
        "once `memento sync --remote` has named a remote.",
    ),
};
