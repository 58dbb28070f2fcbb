import { routeOf } from "../llm/route.js";
import type { Route } from "../queue/route-marks.js";
import { markRoute, placeOf } from "../queue/route-marks.js";
import { field } from "./payload.js";
import type { HookCall } from "./run-hook.js";

export function routeOfCall({ context, payload, projectFolder, agent }: HookCall): Route {
  const origin = agent && {
    agent: agent.name,
    modelProvider: agent.transcript.modelProviderOf?.(field(payload, "transcript_path") ?? ""),
  };
  return { ...routeOf(context.env, projectFolder), ...origin };
}

/** Only a hook sees a session's environment, so it records the route for a later sweep, import or capture. */
export function recordRoute(call: HookCall): Route {
  const { context, payload, sessionId } = call;
  const route = routeOfCall(call);
  if (sessionId)
    markRoute(context.folders, sessionId, { route, place: placeOf(field(payload, "transcript_path") ?? "") });
  return route;
}
