import { type ChildProcess, fork } from "node:child_process";
import type { Context } from "../../config/context.js";
import { withoutDatabaseUrl } from "../../config/database-url.js";
import { packagePath } from "../../core/package.js";
import { MINUTE_MS, steadyNow } from "../../core/time.js";
import type { ServerCandidates } from "../../postgres/server-candidates.js";
import { logActivity } from "../../queue/activity-log.js";
import type { PromptAnswer, PromptRequest } from "../../recall/notes-for-prompt.js";
import type { SearchOptions, SearchResult } from "../../search/search.js";
import { isSemanticOn } from "../../semantic/locations.js";
import type { Purpose } from "../../semantic/query.js";
import type { Reply, Request, Tasks } from "./messages.js";

/** An agent that searches can wait for the models to load; a prompt cannot. */
const SEARCH_DEADLINE_MS = 30_000;
/** A child that has left a request unanswered for this long is stuck. */
const STUCK_MS = 2 * MINUTE_MS;
const CRASHES = { most: 3, restMs: 10 * MINUTE_MS };
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Running {
  process: ChildProcess;
  models: string;
  waiting: Map<number, { since: number; settle(result?: unknown): void }>;
}

const modelsOf = ({ settings }: Context): string =>
  JSON.stringify([settings.semantic_model, settings.reranker_enabled && settings.semantic_reranker]);

/**
 * This is the server's side of the child that holds the models. When it answers undefined, the caller gives the lexical
 * answer.
 */
class WarmModels {
  private running?: Running;
  private idleTimer?: NodeJS.Timeout;
  private lastId = 0;
  private crashes: number[] = [];

  /** The models start to load, and the call does not wait for them. */
  preload(context: Context): void {
    this.childFor(context);
  }

  async vectorOf(context: Context, text: string, purpose: Purpose): Promise<Float32Array | undefined> {
    const child = this.childFor(context);
    const deadlineMs = purpose === "search" ? SEARCH_DEADLINE_MS : context.settings.semantic_deadline_ms;
    return child && this.ask(child, deadlineMs, "vectorOf", context, text, purpose);
  }

  async recall(
    context: Context,
    request: () => PromptRequest,
    serverCandidates: ServerCandidates[] = [],
  ): Promise<PromptAnswer | undefined> {
    const child = this.childFor(context);
    return (
      child && this.ask(child, context.settings.semantic_deadline_ms, "recall", context, request(), serverCandidates)
    );
  }

  async search(
    context: Context,
    query: string,
    options: SearchOptions,
    serverCandidates: ServerCandidates[] = [],
  ): Promise<SearchResult[] | undefined> {
    const child = this.childFor(context);
    return child && this.ask(child, SEARCH_DEADLINE_MS, "search", context, query, options, serverCandidates);
  }

  private ask<Task extends keyof Tasks>(
    child: Running,
    deadlineMs: number,
    task: Task,
    ...[context, ...rest]: Parameters<Tasks[Task]>
  ): Promise<Awaited<ReturnType<Tasks[Task]>> | undefined> {
    return new Promise((resolve) => {
      const deadline = setTimeout(() => resolve(undefined), Math.min(deadlineMs, LONGEST_TIMER_MS));
      if (task === "load") deadline.unref();
      const settle = (result?: unknown): void => {
        clearTimeout(deadline);
        resolve(result as Awaited<ReturnType<Tasks[Task]>>);
      };
      const args = [{ ...context, env: withoutDatabaseUrl(context.env) }, ...rest];
      const request: Request = { id: ++this.lastId, task, args, expires: Date.now() + deadlineMs };
      child.waiting.set(request.id, { since: steadyNow(), settle });
      child.process.send(request, (error) => error && settle());
    });
  }

  private childFor(context: Context): Running | undefined {
    const isOn = isSemanticOn(context);
    const [oldest] = this.running?.waiting.values() ?? [];
    if (!isOn || this.running?.models !== modelsOf(context) || (oldest && steadyNow() - oldest.since > STUCK_MS))
      this.drop();
    this.crashes = this.crashes.filter((time) => steadyNow() - time < CRASHES.restMs);
    if (!isOn || this.crashes.length >= CRASHES.most) return undefined;
    this.running ??= this.start(context);
    clearTimeout(this.idleTimer);
    const idleMs = Math.max(context.settings.semantic_idle_minutes * MINUTE_MS, 1);
    const dropIfIdle = (): unknown => (this.running?.waiting.size ? this.idleTimer?.refresh() : this.drop());
    this.idleTimer = setTimeout(dropIfIdle, Math.min(idleMs, LONGEST_TIMER_MS)).unref();
    return this.running;
  }

  private start(context: Context): Running {
    const child = fork(packagePath("dist", "warm-models.mjs"), {
      execArgv: ["--max-semi-space-size=4"],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      // The child uses no network, and reading extra certificates would slow its start.
      env: {
        ...withoutDatabaseUrl(context.env),
        NODE_EXTRA_CA_CERTS: undefined,
        MEMENTO_EXTRA_CA_CERTS: context.env.NODE_EXTRA_CA_CERTS,
      },
    });
    const running: Running = { process: child, models: modelsOf(context), waiting: new Map() };
    const onEnd = (problem: string): void => {
      for (const { settle } of running.waiting.values()) settle();
      if (this.running !== running) return;
      this.running = undefined;
      this.crashes.push(steadyNow());
      logActivity(context.folders, "semantic search failed", { problem });
    };
    child.on("error", ({ message }) => onEnd(message));
    child.on("exit", (code, signal) => onEnd(`The models' process ended with ${signal ?? code}.`));
    child.on("message", ({ id, result }: Reply) => {
      running.waiting.get(id)?.settle(result);
      running.waiting.delete(id);
    });
    // The server ends when its input does, and the child when the server has gone.
    child.unref();
    child.channel?.unref();
    void this.ask(running, STUCK_MS, "load", context);
    return running;
  }

  private drop(): void {
    this.running?.process.kill("SIGKILL");
    this.running = undefined;
  }
}

/** The server's tools share this one instance. */
export const warmModels = new WarmModels();
