import { flag } from "./values.js";

export const reviewSettings = {
  hold_for_review: flag()
    .default(false)
    .describe("Keep automatic notes out of recall until you have kept them in `memento review`."),
};
