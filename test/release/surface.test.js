import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { missingFrom } from "./recordings.js";
import { declaredSurface } from "./surface.js";

test("every command, flag, setting, MCP tool and type of each release is still there", async () => {
  expect(missingFrom("surface", await declaredSurface(new Sandbox()))).toEqual([]);
});
