import { inceptionProblem } from "../../inception/history.js";
import { type Check, ok } from "./finding.js";

export const checkInception: Check = (context) => {
  const { inception_enabled, inception_dry_run, inception_threshold } = context.settings;
  if (!inception_enabled) return [];
  if (inception_dry_run) return [{ level: "note", detail: "inception_dry_run is on, so no pattern is written." }];
  const problem = inceptionProblem(context);
  return problem ? [{ level: "problem", detail: problem }] : ok(`runs after ${inception_threshold} new notes`);
};
