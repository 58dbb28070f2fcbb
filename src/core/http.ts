import { MementoError } from "./errors.js";

type Variables = Readonly<Record<string, string | undefined>>;

/** The lower-case form wins and an address without a scheme is HTTP, as in curl. */
function proxyIn(env: Variables, variable: string): string {
  const name = env[variable.toLowerCase()] ? variable.toLowerCase() : variable;
  const value = env[name]?.trim();
  if (!value) return "";
  const address = value.includes("://") ? value : `http://${value}`;
  if (URL.canParse(address) && /^(?:https?|socks5?):/i.test(address)) return address;
  // The message leaves the value out, since it may hold a password.
  throw new MementoError("bad-input", `${name} is not the address of a proxy`, "Write it as http://host:port.");
}

/** The returned `fetch` obeys `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` in `env`, which Node's own does not. */
export function fetchFor(env: Variables): typeof fetch {
  const proxies = {
    httpProxy: proxyIn(env, "HTTP_PROXY"),
    httpsProxy: proxyIn(env, "HTTPS_PROXY"),
    noProxy: env.no_proxy || env.NO_PROXY || "",
  };
  return async (url, options) => {
    const { default: undici } = await import("undici");
    // Many proxies tunnel only to port 443, so plain HTTP is forwarded instead.
    const dispatcher = new undici.EnvHttpProxyAgent({ ...proxies, proxyTunnel: false });
    // Node's types describe the older undici that Node bundles.
    return (undici.fetch as unknown as typeof fetch)(url, { ...options, dispatcher } as unknown as RequestInit);
  };
}

/** `fetch` says only that a request failed, and keeps the reason at the end of a chain of causes. */
export function networkReason(error: Error): string {
  if (error.cause instanceof Error) return networkReason(error.cause);
  const { code } = error as { code?: unknown };
  return typeof code === "string" && !code.startsWith("UND_") ? code : error.message;
}
