import { basename } from "node:path";
import { originOf } from "../coding-agents/adapters.js";
import { sessionModel } from "../coding-agents/claude/model-calls.js";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { openModel } from "../llm/backend.js";
import { clientOf, environmentsFor, followRoute } from "../llm/follow-route.js";
import type { Model } from "../llm/model.js";
import { hasEarlierRoute, routeOf } from "../llm/route.js";
import { type Job, listJobs, saveJob } from "../queue/jobs.js";
import type { Route } from "../queue/route-marks.js";
import { markRoute, readRouteMark } from "../queue/route-marks.js";
import { RouteFinder } from "../triage/route-finder.js";

/** Each job's model is opened on the route of the job's own session. */
export class JobModels {
  private readonly finder: RouteFinder;
  private readonly own: Route;
  private readonly opened = new Map<string, Promise<Model | undefined>>();

  /** `isByHand` says that the environment is a person's shell, and not that of whichever session started a worker. */
  constructor(
    context: Context,
    private readonly isByHand: boolean,
  ) {
    this.finder = new RouteFinder(context);
    this.own = routeOf(context.env);
  }

  /** The job stores what a later call needs from the transcript, since that may be gone by then. */
  settle(job: Job): void {
    job.model ??= sessionModel(job.transcript) ?? "";
    // A job that has a digest and no route was swept or imported by 0.2.0, which ran it anywhere.
    if (job.route === undefined)
      job.via ??= this.finder.find(job.transcript, job.trigger !== "sweep" || Boolean(job.distillation));
    // Another agent may run a hook that was written for Claude Code, and that names no agent.
    if (job.via && !job.distillation) Object.assign(job.via, originOf(job.transcript));
  }

  isOwnRoute({ via }: Job): boolean {
    return !via || (via.claude.provider === this.own.claude.provider && via.claude.login === this.own.claude.login);
  }

  async open(context: Context, job: Job): Promise<Model | undefined> {
    const { folders, settings } = context;
    const name = job.trigger === "import" ? settings.import_model : settings.llm_model;
    const route = job.via ?? this.earlierRoute(context, job);
    const key = JSON.stringify([name, job.model, route]);
    const model =
      this.opened.get(key) ??
      followRoute(context, route, this.isByHand).then((routed) => openModel(routed, name, job.model));
    this.opened.set(key, model);
    const opened = await model;
    // Inception must know where the session's notes may go.
    const session = job.distillation?.sessionId ?? job.sessionId ?? basename(job.transcript, ".jsonl");
    const mark = readRouteMark(folders, session);
    const hasSameOrigin = mark?.route.agent === route.agent && mark?.route.modelProvider === route.modelProvider;
    if ((opened || route.agent) && (!mark?.place || !hasSameOrigin))
      markRoute(folders, session, { route, place: mark?.place });
    return opened;
  }

  /** The opened models are dropped when the settings have changed. */
  close(): void {
    this.opened.clear();
  }

  /** 0.2.0 kept no login, and told the user that a `memento work` of their own would run any job. */
  private earlierRoute(context: Context, job: Job): Route {
    const client = clientOf(context);
    if (!client) return this.own;
    const login = client === "claude" ? this.finder.loginOf(job.transcript) : this.own.codex.login;
    const candidates = environmentsFor(context, client, login);
    const env =
      candidates.find((one) => hasEarlierRoute(one, job.route ?? "", client)) ?? (this.isByHand && candidates[0]);
    if (env) return routeOf(env);
    throw new MementoError(
      "other-route",
      "Its session used another gateway or provider than the worker's",
      "It waits for the next such session, or for `memento work` in a shell that has the same.",
    );
  }
}

/** The jobs that wait for another route get the route of `context`. The caller holds the worker's lock. */
export function rerouteJobs({ env, folders }: Context): number {
  const waiting = listJobs(folders).filter((job) => job.awaitsRoute);
  for (const job of waiting) saveJob(folders, { ...job, via: { ...job.via, ...routeOf(env) }, route: undefined });
  return waiting.length;
}
