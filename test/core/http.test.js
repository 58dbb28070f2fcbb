import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { fetchFor, networkReason } from "../../src/core/http.js";
import { startProxy } from "../support/proxy.js";

async function siteBehindProxy(options) {
  const server = createServer((_, response) => response.end("hello")).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  const { port } = server.address();
  return { host: `127.0.0.1:${port}`, proxy: await startProxy(port, options) };
}

test.each([
  ["HTTP_PROXY", (url) => ({ HTTP_PROXY: url }), true],
  ["http_proxy, which wins", (url) => ({ http_proxy: url, HTTP_PROXY: "not read" }), true],
  ["an empty lower-case form", (url) => ({ http_proxy: "", HTTP_PROXY: url }), true],
  ["an address without a scheme", (url) => ({ HTTP_PROXY: url.replace("http://", "") }), true],
  ["NO_PROXY for other hosts", (url) => ({ HTTP_PROXY: url, NO_PROXY: ".example.com" }), true],
  ["NO_PROXY", (url) => ({ HTTP_PROXY: url, NO_PROXY: "example.com, 127.0.0.1" }), false],
  ["no_proxy=*", (url) => ({ HTTP_PROXY: url, no_proxy: "*" }), false],
  ["HTTPS_PROXY alone", (url) => ({ HTTPS_PROXY: url }), false],
  ["no variable", () => ({}), false],
])("plain HTTP with %s", async (_what, variables, isProxied) => {
  const { host, proxy } = await siteBehindProxy();
  const response = await fetchFor(variables(proxy.url))(`http://${host}/a`);
  expect([await response.text(), proxy.seen]).toEqual(["hello", isProxied ? [`GET http://${host}/a`] : []]);
});

test("a proxy gets the login in its address", async () => {
  const { host, proxy } = await siteBehindProxy({ login: "ann:p@ss" });
  const response = await fetchFor({ HTTP_PROXY: proxy.url.replace("//", "//ann:p%40ss@") })(`http://${host}/`);
  expect(await response.text()).toBe("hello");
});

test.each(["HTTPS_PROXY", "https_proxy", "HTTP_PROXY"])("%s tunnels HTTPS, and a refusal says why", async (name) => {
  const { host, proxy } = await siteBehindProxy({ login: "ann:other" });
  const reason = await fetchFor({ [name]: proxy.url })(`https://${host}/`).catch(networkReason);
  expect([reason, proxy.seen]).toEqual([expect.stringMatching(/Proxy.*407/), [`CONNECT ${host}`]]);
});

test.each(["http://ann:hunter2@", "ftp://ann:hunter2@proxy"])("%s is refused without being quoted", (address) => {
  expect(() => fetchFor({ https_proxy: address })).toThrow(/^https_proxy is not the address of a proxy(?!.*hunter2)/);
});
