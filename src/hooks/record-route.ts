import { routeOf } from "../llm/route.js";
import type { Route } from "../queue/route-marks.js";
import { markRoute, placeOf } from "../queue/route-marks.js";
import { field } from "./payload.js";
import type { HookCall } from "./run-hook.js";

/** Only a hook sees a session's environment, so it records the route for a later sweep, import or capture. */
export function recordRoute({ context, payload, sessionId, projectFolder }: HookCall): Route {
  const route = routeOf(context.env, projectFolder);
  if (sessionId)
    markRoute(context.folders, sessionId, { route, place: placeOf(field(payload, "transcript_path") ?? "") });
  return route;
}
