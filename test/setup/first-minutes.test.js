// @module-tag slow
import { cpSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findFolders } from "../../src/config/folders.js";
import { obsidianVaults, usableObsidianVaults } from "../../src/setup/obsidian.js";
import { Sandbox } from "../support/sandbox.js";
import { CONTROL_C, DOWN, ENTER, onTerminal } from "../support/terminal.js";
import { cartSession } from "../support/transcript.js";

const WHERE = /Where should your notes go\?.*Another folder/s;
const NO_SEMANTIC = [/by meaning too\?.*No/s, ENTER];
const NO_TOOLS = [/without asking each time\?.*No/s, "n"];
const RULE =
  "---\ntitle: Never push on Fridays\ntype: decision\nsource: manual\nalways: true\ndate: 2026-01-02T10:00:00\n---\n\nNobody is on call.\n";

function listInObsidian(box, paths, folder = ".config") {
  const vaults = Object.fromEntries(paths.map((path, at) => [`${at}f00`, { path, ts: 1_700_000_000_000 + at }]));
  box.write(join(box.home, folder, "obsidian/obsidian.json"), JSON.stringify({ vaults }));
}

/** The sandbox's vault becomes the folder that install offers inside an Obsidian vault. */
function withObsidian(box = new Sandbox()) {
  const brain = join(box.home, "My Brain");
  box.write(join(brain, ".obsidian/app.json"), "{}");
  box.write(join(brain, "Diary.md"), "A private thought.");
  listInObsidian(box, [brain]);
  box.vault = join(brain, "Memento");
  return { box, brain };
}

async function remoteWithRule() {
  const first = new Sandbox();
  await first.install();
  first.write("notes/fridays.md", RULE);
  const remote = join(first.root, "remote.git");
  first.git(["init", "--bare", remote]);
  await first.json(["sync", "--remote", remote]);
  return { first, remote };
}

const briefing = async (box) =>
  (await box.hook("session-start", { session_id: "s1", cwd: box.repository("app"), source: "startup" })).stdout;

describe("Obsidian's list of vaults", { tags: "quick" }, () => {
  test.each([
    ".config",
    ".var/app/md.obsidian.Obsidian/config",
    "snap/obsidian/current/.config",
    "Library/Application Support",
  ])("is found in %s, last opened first, without vaults that are gone", (folder) => {
    const box = new Sandbox();
    const [old, gone, demo, recent] = ["old", "gone", "Obsidian Sandbox", "recent"].map((name) => join(box.home, name));
    for (const vault of [old, demo, recent]) box.write(join(vault, ".obsidian/app.json"), "{}");
    listInObsidian(box, [old, gone, demo, recent], folder);
    expect(usableObsidianVaults(findFolders(box.env))).toEqual([recent, old]);
  });

  test.each(["", "{", "[]", '{"vaults": 3}', '{"vaults": {"a": null, "b": {"path": 7}, "c": {"path": "here"}}}'])(
    "names none when it reads %j",
    (text) => {
      const box = new Sandbox();
      box.write(join(box.home, ".config/obsidian/obsidian.json"), text);
      expect(obsidianVaults(findFolders(box.env))).toEqual([]);
    },
  );
});

describe("install on a terminal", () => {
  test("offers a folder in the Obsidian vault, works there, and ends on a demo", { tags: "quick" }, async () => {
    const { box, brain } = withObsidian();
    const { code, screen } = await onTerminal(box, ["install"], [[WHERE, DOWN + ENTER], NO_TOOLS, NO_SEMANTIC]);
    expect(screen).toMatch(/~\/My Brain\/Memento \(in your Obsidian vault My Brain\).*integer cents.*\nNext: .*\n$/s);
    expect([code, existsSync(join(box.home, "memento"))]).toEqual([0, false]);

    await box.endSession(cartSession());
    expect(box.git(["rev-parse", "--show-toplevel"])).toBe(box.vault);
    expect(box.git(["ls-files", "notes/*.md"])).toBe(box.notes()[0].path);
    expect(readdirSync(box.vault)).not.toContain(".obsidian");
    expect(readdirSync(brain).sort()).toEqual([".obsidian", "Diary.md", "Memento"]);
    expect(await box.json(["search", "private thought"])).toEqual([]);
  });

  test.each([
    ["out of", ENTER, "Diary.md"],
    ["in", "n", "Memento/Home.md"],
  ])("keeps the notes %s an Obsidian vault's own repository, as asked", async (side, key, tracked) => {
    const { box, brain } = withObsidian();
    box.git(["init"], brain);
    const steps = [[WHERE, DOWN + ENTER], [/is a git repository.*No/s, key], NO_TOOLS, NO_SEMANTIC];
    const { screen } = await onTerminal(box, ["install"], steps);
    expect(screen.includes("a push of that sends Memento's notes too")).toBe(side === "in");
    // A plugin of Obsidian's does this every few minutes.
    box.git(["add", "--all"], brain);
    const files = box.git(["ls-files"], brain);
    expect([files.includes(tracked), files.includes("Memento")]).toEqual([true, side === "in"]);
    expect(box.git(["rev-parse", "--show-toplevel"])).toBe(side === "in" ? brain : box.vault);
  });

  test("refuses a folder that cannot be the vault, holds back the notes of one that can, and ends on them", async () => {
    const box = new Sandbox();
    box.vault = join(box.home, "old notes");
    box.write("Garden.md", "# Water the ferns\n");
    const { screen } = await onTerminal(
      box,
      ["install"],
      [
        [WHERE, DOWN + ENTER],
        [/Which folder/, `~${ENTER}`],
        [/for the notes alone/, `/old\\ notes/Garden.md${ENTER}`],
        [/is a file/, "\u007f".repeat("Garden.md".length) + ENTER],
        NO_TOOLS,
        NO_SEMANTIC,
      ],
    );
    expect(screen).toMatch(
      /Held back: 1 note.*You have 1 note in ~\/old notes.*Water the ferns\n\nNext: `memento open`/s,
    );
    expect(screen).not.toContain("sample session");
    expect(box.git(["ls-files"])).not.toContain("Garden");
  });

  test("changes nothing after Ctrl-C", async () => {
    const box = new Sandbox();
    const { code, screen } = await onTerminal(box, ["install"], [[WHERE, CONTROL_C]]);
    expect([code, readdirSync(box.home)]).toEqual([1, []]);
    expect(screen).toContain("Nothing was installed");
  });

  test("takes Ctrl-C at a later question for no answer, and stops there", async () => {
    const box = new Sandbox();
    const atTools = await onTerminal(
      box,
      ["install"],
      [
        [WHERE, ENTER],
        [NO_TOOLS[0], CONTROL_C],
      ],
    );
    expect([atTools.code, readdirSync(box.home)]).toEqual([1, []]);
    const atSemantic = await onTerminal(box, ["install"], [[WHERE, ENTER], NO_TOOLS, [NO_SEMANTIC[0], CONTROL_C]]);
    expect([atSemantic.code, existsSync(box.vault)]).toEqual([1, true]);
    expect(atSemantic.screen.trim()).toMatch(/Stopped\. Nothing more was changed\.$/);
  });

  test.each([
    ["--yes", ["--yes"], undefined, []],
    ["--json", ["--json"], undefined, []],
    ["--dry-run", ["--dry-run"], undefined, []],
    ["vault_path set", [], { vault_path: "~/memento" }, [NO_TOOLS, NO_SEMANTIC]],
  ])("does not ask where the vault goes with %s", async (_, args, settings, steps) => {
    const { box } = withObsidian(new Sandbox(settings));
    const { code, screen } = await onTerminal(box, ["install", ...args], steps);
    expect([code, WHERE.test(screen), existsSync(box.vault)]).toEqual([0, false, false]);
  });

  test("offers a second machine auto_sync, and keeps its vault out of the repository around it", async () => {
    const { remote } = await remoteWithRule();
    const { box, brain } = withObsidian();
    box.git(["init"], brain);
    const steps = [[WHERE, DOWN + ENTER], NO_TOOLS, [/in sync by themselves.*No/s, ENTER], NO_SEMANTIC];
    const { screen } = await onTerminal(box, ["install", "--from", remote], steps);
    expect(screen).toMatch(/You have 1 note.*Never push on Fridays/s);
    expect((await box.json(["status"])).sync).toMatchObject({ auto: true, unpushed: 0 });
    expect(box.git(["status", "--porcelain"], brain)).not.toContain("Memento");
  });
});

describe("install without a terminal", () => {
  test("asks nothing, leaves auto_sync off, and the first session gets the joined vault's rules", async () => {
    const { remote } = await remoteWithRule();
    const { box } = withObsidian();
    const { stdout, stderr } = await box.run(["install", "--from", remote]);
    expect([stderr, existsSync(box.vault)]).toEqual(["", false]);
    expect(stdout).toContain("memento config set auto_sync true");
    expect(await briefing(box)).toContain("Never push on Fridays");
  });

  test("indexes notes that came by Obsidian's own sync, which carries no hidden file", { tags: "quick" }, async () => {
    const first = new Sandbox();
    await first.install();
    first.write("notes/fridays.md", RULE);
    const { box } = withObsidian();
    cpSync(first.vault, box.vault, {
      recursive: true,
      filter: (path) => !path.slice(first.vault.length).includes("/."),
    });
    expect((await box.install("--dir", box.vault)).remarks.join()).not.toContain("Held back");
    expect(await briefing(box)).toContain("Never push on Fridays");
  });
});

describe("open", () => {
  async function openable() {
    const { box, brain } = withObsidian();
    box.configure({ vault_path: box.vault });
    box.write("Home.md", "# Home\n");
    box.write("notes/a & b.md", RULE);
    const log = join(box.root, "opened");
    for (const name of ["xdg-open", "open"])
      box.write(join(box.bin, name), `#!/bin/sh\nprintf %s "$1" > '${log}'\nexit $FAILS\n`, { mode: 0o755 });
    return { box, brain, opened: () => box.read(log) };
  }
  const address = (path) => `obsidian://open?path=${encodeURIComponent(path)}`;

  test("hands Obsidian the address of Home or of a note, as Obsidian spells the vault", { tags: "quick" }, async () => {
    const { box, brain, opened } = await openable();
    expect(await box.json(["open"])).toMatchObject({ opened: true, address: address(box.resolve("Home.md")) });
    const link = join(box.home, "link");
    symlinkSync(brain, link);
    listInObsidian(box, [link]);
    await box.run(["open", "Never push on Fridays"]);
    expect(opened()).toBe(address(join(link, "Memento/notes/a & b.md")));
  });

  test("prints the address when nothing can open it", async () => {
    const { box } = await openable();
    for (const env of [{ FAILS: "3" }, { PATH: box.home }]) {
      const { code, stdout, stderr } = await box.run(["open"], { env });
      expect([code, stdout]).toEqual([0, `${address(box.resolve("Home.md"))}\n`]);
      expect(stderr).toContain("could not be started");
    }
  });

  test("leads to the vault manager for a folder that Obsidian does not know, and refuses an unknown note", async () => {
    const { box, opened } = await openable();
    listInObsidian(box, [join(box.home, "other")]);
    expect((await box.run(["open"])).stderr).toContain('"Open folder as vault"');
    expect(opened()).toBe("obsidian://choose-vault");
    expect(await box.run(["open", "nope"])).toMatchObject({ code: 1, stderr: expect.stringContaining("No note") });
  });
});
