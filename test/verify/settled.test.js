import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { loadContext } from "../../src/config/context.js";
import { verifyProject } from "../../src/verify/verify-project.js";
import { Sandbox } from "../support/sandbox.js";
import { CLEAR, Shop, TOTAL } from "../support/shop.js";

afterEach(() => vi.useRealTimers());

test("after a session, a note that held is checked again only when its file changes, or a week later", async () => {
  const shop = await Shop.start(new Sandbox()).save();
  const context = await loadContext(shop.box.env);
  const states = async () => {
    // A file that changed in the very moment of a check leaves its note unsettled.
    await sleep(20);
    const reports = await verifyProject(context, { name: "shop", root: shop.root }, [shop.path], { ifChanged: true });
    return reports.map(({ state }) => state);
  };
  shop.commit({ "src/cart.js": `${TOTAL}\n` });
  expect(await states()).toEqual(["holds"]);
  shop.commit({ "src/other.js": CLEAR });
  expect(await states()).toEqual([]);

  vi.setSystemTime(Date.now() + 8 * 86_400_000);
  expect(await states()).toEqual(["holds"]);
  vi.useRealTimers();

  shop.commit({ "src/cart.js": CLEAR });
  expect(await states()).toEqual(["doubtful"]);
});
