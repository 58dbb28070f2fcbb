import fc from "fast-check";
import { expect, test } from "vitest";
import { matchGlob } from "../../src/recall/actions/globs.ts";
import { commandsIn, matchesCommand } from "../../src/recall/actions/shell-commands.ts";
import { parseNote } from "../../src/vault/note.ts";

const matches = (pattern, command) => matchesCommand(pattern, commandsIn(command));

test.each([
  "gh pr create",
  "git push && gh  pr\tcreate --fill",
  "cat body.md | gh pr create -F -",
  'GH_HOST=x TITLE="a b" gh pr create',
  "git push 2>&1\ngh pr \\\n  create",
  "(cd api; /usr/bin/gh pr 'create')",
  "if true; then gh pr create; fi",
  'url="$(gh pr create)"',
  "echo `gh pr create`",
  "cat <<-EOF\n\tit's text\n\tEOF\ngh pr create",
  "git commit -m \"$(cat <<'EOF'\nDon't \"quote) me\nEOF\n)\" && gh pr create",
  "echo $((1 << 2))\ngh pr create",
  "grep x <<< text\ngh pr create",
])("on-command matches %j", (command) => expect(matches("gh pr create", command)).toBe(true));

test.each([
  "gh pr created",
  "gh pr create-draft",
  "ugh pr create",
  "gh pr",
  "echo gh pr create",
  "echo 'x; gh pr create'",
  'echo "x \\" && gh pr create"',
  '"gh pr create"',
  "ls # ; gh pr create",
  "cat > notes.md <<'EOF'\ngh pr create\nEOF",
  "cat <<A <<B\nA\ngh pr create\nB",
  "echo $(date) gh pr create",
])("on-command does not match %j", (command) => expect(matches("gh pr create", command)).toBe(false));

test("a pattern may hold an assignment or a pipe, and may end inside a word at a boundary", () => {
  expect(matches("CGO_ENABLED=0 go build", "CGO_ENABLED=0 go build ./...")).toBe(true);
  expect(matches("CGO_ENABLED=0 go build", "go build")).toBe(false);
  expect(matches("curl | sh", "curl -s x | sh")).toBe(true);
  expect(matches("npm run test", "npm run test:full")).toBe(true);
  expect(matches("# nothing", "ls")).toBe(false);
});

test("whatever a quoted argument holds, it hides no later command and adds none", () => {
  const text = fc.string({ unit: fc.constantFrom(..."'\"`$()<>|&;#\\\n a", "<<", "$(", "rm") });
  fc.assert(
    fc.property(text, (argument) => {
      commandsIn(argument);
      expect(commandsIn(`echo '${argument.replaceAll("'", "'\\''")}'; ls`)).toEqual([["echo", argument], ["ls"]]);
    }),
    { seed: 14 },
  );
  expect(matches("ls", `ls ${"$(".repeat(100_000)}`)).toBe(true);
});

test.each([
  ["src/cart.js", "src/cart.js", "file"],
  ["./src/cart.js", "src/cart.js", "file"],
  ["src/cart.js", "web/src/cart.js", undefined],
  ["cart.js", "web/src/cart.js", "file"],
  ["cart.js", "src/cartxjs", undefined],
  ["/Makefile", "docs/Makefile", undefined],
  ["*_test.go", "api/user_test.go", "wide"],
  ["src/*.js", "src/lib/a.js", undefined],
  ["src/**/*.js", "src/a.js", "wide"],
  ["src/**", "src/lib/a.js", "wide"],
  ["db/migrations/", "db/migrations/1.sql", "wide"],
  ["migrations", "db/migrations/1.sql", "wide"],
  ["*.{ts,tsx}", "a/b.tsx", "wide"],
  ["*.[ch]", "a.h", "wide"],
  ["app/[id]/page.tsx", "app/[id]/page.tsx", "file"],
  [`${"*a".repeat(90)}b`, "a".repeat(250), undefined],
])("the glob %s on %s gives %s", (glob, path, expected) => expect(matchGlob(glob, path)).toBe(expected));

test.each([
  ["gh pr create", "sudo -u bob gh pr create", true],
  ["gh pr create", "timeout 60 env -u X gh pr create", true],
  ["git commit", "git -C app --no-pager commit -m x", true],
  ["pytest", "uv run pytest -q", true],
  ["pytest", "python -m pytest", true],
  ["scripts/release.sh", "./scripts/release.sh 2", true],
  ["./release.sh", "./release.sh", true],
  ["git commit", "git log --grep commit", false],
  ["pytest", "xargs grep pytest", false],
  ["pytest", "uv add pytest", false],
])("%s in %s is run: %s", (pattern, command, isRun) => {
  expect(matchesCommand(pattern, commandsIn(command))).toBe(isRun);
});

test("triggers are read as people type them", () => {
  const { triggers } = parseNote(
    "a.md",
    '---\non-error:\n  - Error: refused\non-command: ["npm run db:*", $ make]\n---\n',
  );
  expect(triggers).toMatchObject({ onError: ["Error: refused"], onCommand: ["npm run db:", "make"] });
});
