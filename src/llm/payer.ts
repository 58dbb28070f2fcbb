import type { Context } from "../config/context.js";
import { findApiKey } from "./api-key.js";
import { type Backend, chooseBackend } from "./backend.js";
import { routingIn } from "./route.js";

/** Who a model call would be billed to from here, and whether one could be made at all. It makes none. */
export async function describePayer(context: Context): Promise<{ backend: Backend; payer: string; isReady: boolean }> {
  const backend = chooseBackend(context);
  if (backend.name === "offline") return { backend, payer: "nobody: no model is called", isReady: true };
  if (backend.name === "anthropic-api") {
    const payer = findApiKey(context)?.payer;
    return { backend, payer: payer ?? "nobody: there is no API key", isReady: payer !== undefined };
  }
  if (!backend.path) return { backend, payer: "nobody: claude is missing", isReady: false };
  const { resolveLogin } = await import("./claude-login.js");
  const { payer, loggedIn } = await resolveLogin(context, backend.path, { alwaysAsk: true });
  const routing = routingIn(context.env).map((name) => `, through ${name}`);
  return { backend, payer: payer + routing.join(""), isReady: loggedIn !== false };
}
