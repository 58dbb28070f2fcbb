import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Database } from "../../src/core/sqlite.js";
import { connect } from "../support/mcp-client.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { turnSemanticOn } from "../support/semantic.js";
import { Transcript } from "../support/transcript.js";

const QUESTION = "how do we take payments?";

function vectorsIn(box) {
  const folder = join(box.home, ".cache/memento/turns");
  const database = new Database(
    join(
      folder,
      filesUnder(folder).find((name) => name.endsWith(".sqlite")),
    ),
  );
  const rows = database.all("SELECT rowid, key FROM vectors ORDER BY rowid");
  database.close();
  return rows;
}

test("a past turn is found by meaning, from the command line and over MCP, and embedded once, in the background", async () => {
  const box = new Sandbox();
  await box.install();
  await turnSemanticOn(box);
  const session = new Transcript()
    .user("Why is the sidebar blurry?")
    .assistant("The icons are bitmaps, so I replaced them with SVG.")
    .user("Which provider should charge our customers' credit cards?")
    .assistant("Stripe, since it handles billing, invoices and refunds.");
  await box.endSession(session);
  const embedded = vectorsIn(box);
  await box.endSession(session.user("Rotate the TLS certificates").assistant("They are valid for 90 days now."));

  expect(embedded).toHaveLength(4);
  expect(vectorsIn(box)).toEqual([...embedded, expect.anything(), expect.anything()]);
  expect(await box.json(["search", "--sessions", QUESTION])).toMatchObject([
    { turn: 2, summary: expect.stringContaining("Stripe") },
  ]);
  expect(await box.json(["search", "--sessions", QUESTION, "--lexical"])).toEqual([]);
  const { call } = await connect(box);
  expect(await call("search_sessions", { query: QUESTION })).toMatchObject([{ session_id: session.id, turn: 2 }]);

  rmSync(join(box.home, ".cache/memento/models"), { recursive: true });
  expect(await box.json(["search", "--sessions", "Stripe"])).toMatchObject([{ turn: 2 }]);
});
