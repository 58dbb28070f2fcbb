import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { installPart } from "./outside-parts.js";

const GEMINI_VERSION = "0.72.0";

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
};

/**
 * Puts the real Gemini CLI on the sandbox's PATH, with a dummy key and an API on loopback. `script(body)` answers with
 * the parts of the model's message.
 */
export async function useRealGemini(sandbox, script) {
  const program = join(sandbox.bin, "gemini");
  symlinkSync(join(installPart("@google/gemini-cli", GEMINI_VERSION), "bundle/gemini.js"), program);
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    requests.push({ url: request.url, body });
    const candidates = [{ content: { role: "model", parts: await script(body) }, finishReason: "STOP" }];
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify({ candidates })}\n\n`);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  sandbox.write(join(sandbox.home, ".gemini/settings.json"), JSON.stringify(SETTINGS, null, 2));
  const env = {
    GOOGLE_GEMINI_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    GEMINI_API_KEY: "dummy",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    GEMINI_CLI_NO_RELAUNCH: "true",
  };
  return {
    requests,
    /** Runs a whole session, and waits for the worker that its end starts. */
    async session(prompt, options) {
      // A named model saves the call that would choose one.
      const result = await sandbox.exec(program, ["--yolo", "-m", "gemini-2.5-pro", "-p", prompt], { ...options, env });
      await sandbox.idle();
      return result;
    },
  };
}
