import type { Subject } from "../agents/inception/request.js";
import type { Context } from "../config/context.js";
import { errorCode, MementoError } from "../core/errors.js";
import { chooseBackend, openModel, withBackend } from "../llm/backend.js";
import { callOn, followRoute } from "../llm/follow-route.js";
import type { Model } from "../llm/model.js";
import { forSession } from "../llm/vendors.js";
import type { Route } from "../queue/route-marks.js";
import { readRouteMark } from "../queue/route-marks.js";

export interface Routing {
  /** A person runs inception from their shell. */
  isByHand?: boolean;
  /** That shell's login and provider get every cluster. */
  reroute?: boolean;
}

/** The notes' sessions give one route for each login and provider. */
function routesOf(context: Context, { notes }: Subject, reroute = false): Map<string, Route> {
  const routes = new Map<string, Route>();
  for (const { note } of notes) {
    const route = note.sessionId && readRouteMark(context.folders, note.sessionId)?.route;
    // Rerouting chooses a login, and is no agreement to another vendor.
    if (!route || (reroute && forSession(context, route) === context)) continue;
    const { backend, destination } = callOn(context, route);
    routes.set(JSON.stringify([backend, destination?.login, destination?.provider]), route);
  }
  return routes;
}

const notSent = (why: string): MementoError =>
  new MementoError(
    "other-route",
    `A cluster is not sent, since its notes come from ${why}`,
    "`memento inception --reroute` sends it through your shell's own login and provider.",
  );

async function routedFor(context: Context, [route, ...others]: Route[], isByHand: boolean): Promise<Context> {
  if (others.length > 0) throw notSent("sessions of several logins or providers");
  try {
    return route ? await followRoute(context, route, isByHand) : context;
  } catch (error) {
    throw errorCode(error) === "other-route" ? notSent("sessions whose gateway or key is not set here") : error;
  }
}

async function open(context: Context, routes: Route[], isByHand: boolean): Promise<Model> {
  // A cluster mixes sessions, so it is not taken to another back end than the one that inception has.
  if (chooseBackend(context).name !== "offline" && routes.some((route) => forSession(context, route) !== context))
    throw new MementoError(
      "other-route",
      "A cluster is not sent, since its notes come from sessions with another vendor's agent",
      "The setting cross_vendor_agents allows that.",
    );
  const routed = await routedFor(context, routes, isByHand);
  const model = await openModel(routed, context.settings.inception_model ?? context.settings.llm_model);
  if (model) return model;
  throw new MementoError(
    "no-backend",
    "Writing patterns takes a model, and the back end is offline",
    "Set inception_backend, or see the clusters with `memento inception --dry-run`.",
  );
}

/** The returned function gives the model to ask about a cluster, on the route that the sessions of its notes took. */
export function patternModels(
  base: Context,
  { isByHand = false, reroute }: Routing,
): (subject: Subject) => Promise<Model> {
  const context = withBackend(base, base.settings.inception_backend);
  const models = new Map<string, Promise<Model>>();
  return (subject) => {
    const routes = routesOf(context, subject, reroute);
    const key = [...routes.keys()].join();
    const model = models.get(key) ?? open(context, [...routes.values()], isByHand);
    models.set(key, model);
    return model;
  };
}
