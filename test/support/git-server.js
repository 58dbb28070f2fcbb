import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { gunzipSync } from "node:zlib";
import { onTestFinished } from "vitest";

/** Serves a repository for cloning, over git's smart protocol on loopback, and gives its URL. */
export async function serveRepository(box, folder) {
  const uploadPack = (flags, input) =>
    execFileSync("git", ["upload-pack", "--stateless-rpc", ...flags, folder], {
      env: { ...box.env, GIT_PROTOCOL: "version=2" },
      input,
      maxBuffer: Infinity,
    });
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const isGreeting = request.method === "GET";
    const input = request.headers["content-encoding"] === "gzip" ? gunzipSync(body) : body;
    response.setHeader("content-type", `application/x-git-upload-pack-${isGreeting ? "advertisement" : "result"}`);
    response.end(uploadPack(isGreeting ? ["--advertise-refs"] : [], input));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/memento.git`;
}
