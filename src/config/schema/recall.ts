import { flag } from "./values.js";

export const recallSettings = {
  session_briefing: flag().default(true).describe("Brief the agent when a session starts."),
};
