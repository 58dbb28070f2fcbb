import type { Context } from "../config/context.js";
import { findApiKey } from "./api-key.js";
import { type Backend, chooseBackend, withBackend } from "./backend.js";
import { resolveCodexLogin } from "./codex-login.js";
import { routingIn } from "./route.js";

/** Who a model call would be billed to from here, and whether one could be made at all. It makes none. */
export async function describePayer(context: Context): Promise<{ backend: Backend; payer: string; isReady: boolean }> {
  const backend = chooseBackend(context);
  if (backend.name === "offline") return { backend, payer: "nobody: no model is called", isReady: true };
  if (backend.name === "anthropic-api") {
    const payer = findApiKey(context)?.payer;
    return { backend, payer: payer ?? "nobody: there is no API key", isReady: payer !== undefined };
  }
  if (!backend.path) return { backend, payer: `nobody: ${backend.name} is missing`, isReady: false };
  if (backend.name === "codex") {
    const { payer, loggedIn } = resolveCodexLogin(context);
    return { backend, payer, isReady: loggedIn };
  }
  const { resolveLogin } = await import("./claude-login.js");
  const { payer, loggedIn } = await resolveLogin(context, backend.path, { alwaysAsk: true });
  const routing = routingIn(context.env).map((name) => `, through ${name}`);
  return { backend, payer: payer + routing.join(""), isReady: loggedIn !== false };
}

export type Payer = Awaited<ReturnType<typeof describePayer>>;

/** Undefined unless inception has another back end than capture. */
export async function describeInceptionPayer(context: Context): Promise<Payer | undefined> {
  const own = withBackend(context, context.settings.inception_backend);
  if (chooseBackend(own).name === chooseBackend(context).name) return undefined;
  const { backend, ...rest } = await describePayer(own);
  return { ...rest, backend: { ...backend, why: backend.why.replace("llm_backend", "inception_backend") } };
}
