import { join } from "node:path";
import { expect, test } from "vitest";
import { loadContext } from "../../src/config/context.js";
import { resolveLogin } from "../../src/llm/claude-login.js";
import { followRoute } from "../../src/llm/follow-route.js";
import { routeOf } from "../../src/llm/route.js";
import { routingIn } from "../../src/llm/route-variables.js";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";

const BEDROCK = { CLAUDE_CODE_USE_BEDROCK: "1", AWS_REGION: "eu-west-1" };
const VERTEX = { CLAUDE_CODE_USE_VERTEX: "1", ANTHROPIC_VERTEX_PROJECT_ID: "shop" };
const FOUNDRY = { CLAUDE_CODE_USE_FOUNDRY: "1", ANTHROPIC_FOUNDRY_RESOURCE: "shop" };

const temporaryKey = (rest) => `ASIA${rest}`;
const withKey = (id) => ({ ...BEDROCK, AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: `s${id}`, AWS_SESSION_TOKEN: id });
const withToken = (id) => ({
  ...BEDROCK,
  AWS_BEARER_TOKEN_BEDROCK: `bedrock-api-key-${btoa(`signed?X-Amz-Credential=${id}%2F20260101`)}`,
});
const [MONDAY, TUESDAY, NEXT_ACCOUNT] = ["TESTTESTAMONDAY2", "TESTTESTBTUESDAY", "TESTTESTQMONDAY2"].map(temporaryKey);

function machine() {
  const box = new Sandbox({ llm_backend: "claude" });
  scriptClaude(box, { notes: [] });
  const contextOf = (shell) => loadContext({ ...box.env, ...shell });
  /** The environment in which a worker of `shell` sends the session, or undefined if the job waits. */
  const send = async (session, shell, isByHand = false) =>
    followRoute(await contextOf(shell), routeOf({ ...box.env, ...session }), isByHand).then(
      ({ env }) => env,
      (error) => expect(error.code).toBe("other-route") && undefined,
    );
  return { box, contextOf, send };
}

test("a session waits while the shell has another account of its cloud", async () => {
  const { send } = machine();
  const pairs = [
    [withKey(MONDAY), withKey(NEXT_ACCOUNT)],
    [withToken(MONDAY), withToken(NEXT_ACCOUNT)],
    [withKey(MONDAY), BEDROCK],
    ...[
      [BEDROCK, "AWS_ACCESS_KEY_ID"],
      [BEDROCK, "AWS_BEARER_TOKEN_BEDROCK"],
      [BEDROCK, "AWS_SHARED_CREDENTIALS_FILE"],
      [BEDROCK, "AWS_ROLE_ARN"],
      [VERTEX, "GOOGLE_APPLICATION_CREDENTIALS"],
      [VERTEX, "CLOUDSDK_CONFIG"],
      [FOUNDRY, "AZURE_CLIENT_ID"],
      [{ CLAUDE_CODE_USE_NEW_CLOUD: "1" }, "AWS_ACCESS_KEY_ID"],
    ].map(([cloud, name]) => ["a", "b"].map((value) => ({ ...cloud, [name]: value }))),
  ];
  for (const [session, shell] of pairs) {
    expect(await send(session, session)).toMatchObject(session);
    expect([await send(session, shell), await send(session, shell, true)]).toEqual([undefined, undefined]);
  }
  for (const name of ["ANTHROPIC_FOUNDRY_API_KEY", "AZURE_CLIENT_SECRET"])
    expect(await send({ ...FOUNDRY, [name]: "a" }, { ...FOUNDRY, [name]: "b" })).toBeUndefined();
});

test("a renewed key of the same account, and variables that choose nothing, hold no job up", async () => {
  const { box, send } = machine();
  for (const [session, shell] of [
    [withKey(MONDAY), withKey(TUESDAY)],
    [withToken(MONDAY), withToken(TUESDAY)],
    [{ AWS_ACCESS_KEY_ID: "a" }, { AWS_ACCESS_KEY_ID: "b" }],
    [{ ANTHROPIC_MAX_TOKENS: "4096", ANTHROPIC_VERSION: "2023-06-01" }, {}],
    [{ ANTHROPIC_VERTEX_PROJECT_ID: "old", ANTHROPIC_BEDROCK_BASE_URL: "old", CLAUDE_CODE_SKIP_VERTEX_AUTH: "1" }, {}],
    [{ ...BEDROCK, ANTHROPIC_MAX_TOKENS: "4096", GOOGLE_CLOUD_PROJECT: "site" }, BEDROCK],
  ])
    expect(await send(session, shell)).toMatchObject(shell);

  box.write(join(box.claudeFolder, "settings.json"), JSON.stringify({ env: { ...BEDROCK, AWS_PROFILE: "work" } }));
  const env = await send({}, withKey(MONDAY));
  expect(Object.keys(env).filter((name) => name.startsWith("AWS_"))).toEqual([]);
});

test.each([{ ANTHROPIC_RELAY_URL: "relay" }, { ANTHROPIC_UNIX_SOCKET: "relay" }, { ANTHROPIC_RELAY: "wss://relay" }])(
  "%j counts, though we have not heard of it",
  (env) => expect(routingIn(env, "claude")).toEqual(Object.keys(env)),
);

test("a project's key goes to claude with a gateway, and not with an ordinary variable", async () => {
  const { box, contextOf } = machine();
  const keyBeside = async (variables) => {
    const context = await contextOf({ ANTHROPIC_API_KEY: "project", ...variables });
    return (await resolveLogin(context, join(box.bin, "claude"))).env.ANTHROPIC_API_KEY;
  };
  expect(await keyBeside({ ANTHROPIC_MAX_TOKENS: "4096" })).toBeUndefined();
  expect(await keyBeside({ ANTHROPIC_BASE_URL: "gateway-a" })).toBe("project");
});
