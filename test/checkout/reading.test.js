import fc from "fast-check";
import { expect, test } from "vitest";
import { declaredIn, majorsIn } from "../../src/checkout/dependencies.js";
import { formatBasis, parseBasis } from "../../src/checkout/facts.js";
import { hasName } from "../../src/checkout/identifiers.js";
import { namesIn, pathsIn, versionsIn } from "../../src/checkout/mentions.js";
import "../support/seed.js";

const filesOf = (texts) => ({ has: (path) => path in texts, read: (path) => texts[path] });
const word = fc.stringMatching(/^[a-z]{2,6}[A-Z_][a-z]{2,6}$/);

test("a note names what looks like code, and neither its prose nor its examples", () => {
  const text =
    "Call `Cart.total(items)` or add_item, not the file(s) in `src/my_cart.js` if `true`.\n```\nfooBar()\n```";
  expect(namesIn(text).map(({ name }) => name)).toEqual(["Cart", "total()", "add_item"]);
  expect(pathsIn(`${text}\nSee https://example.com/a/b.js.`)).toEqual(["src/my_cart.js"]);
});

test.each([
  ["React 18 batches updates", ["18"]],
  ["`react@^18.2.0`", ["18.2.0"]],
  ["We upgraded React from 17 to 18.", ["18"]],
  ["React is pinned at v18", ["18"]],
  ["version 18 of React", ["18"]],
  ["preact 10 and react-dom 18", []],
  ["We render React 3 times", []],
])("the versions of react in: %s", (text, versions) => {
  expect(versionsIn(text, ["react"])).toEqual(versions);
});

test.each([
  ["package.json", '{"dependencies": {"lib": "^17 || ^18"}}', [17, 18]],
  ["package.json", '{"dependencies": {"lib": "npm:other@2.1.0-rc.7"}}', [2, 2]],
  ["package.json", '{"dependencies": {"lib": "workspace:*"}}', [0, Infinity]],
  ["requirements.txt", "Lib[x]>=2.1 ; python_version < '3.9'\n", [2, Infinity]],
  ["requirements.txt", "# lib==1\nlib~=3.1\n", [3, 3]],
  ["setup.py", "setup(install_requires=[\n  'a',  # it's old\n  'lib>=2,<2.9',\n])", [2, 2]],
  ["Pipfile", '[packages]\nlib = {version = "==4.1"}\n', [4, 4]],
  ["Gemfile", "gem 'lib', '~> 7.1', '>= 7.1.3', require: false\n", [7, 7]],
  [
    "gradle/libs.versions.toml",
    '[versions]\nv = "5.1"\n[libraries]\na = { module = "g:lib", version.ref = "v" }\n',
    [5, 5],
  ],
])("the majors that %s admits: %s", (path, text, [lowest, highest]) => {
  expect(majorsIn(filesOf({ [path]: text }), path, "lib")).toEqual({ lowest, highest });
});

test.each([
  ["Cargo.toml", '[dependencies]\nserde.version = "1"\nserde.features = ["derive"]\n', "serde", 1],
  ["Cargo.toml", "[target.'cfg(unix)'.dev-dependencies.nix]\nversion = '2.1'\n", "nix", 2],
  ["pyproject.toml", '[tool.poetry.dependencies]\n"zope.interface" = "^5"\n', "zope.interface", 5],
  ["pyproject.toml", 'project.dependencies = ["lib[x]==3.1"]\n', "lib", 3],
  ["pyproject.toml", '[dependency-groups]\ndev = [{ include-group = "a" }, "lib==8.0"]\n', "lib", 8],
  ["libs.versions.toml", '[libraries]\na = "g:lib:4.2"\n', "lib", 4],
  ["libs.versions.toml", '[libraries.a]\ngroup = "g"\nname = "lib"\nversion = "6.0"\n', "lib", 6],
])("TOML is read in any of its spellings: %s with %j", (path, text, name, major) => {
  expect(majorsIn(filesOf({ [path]: text }), path, name)).toEqual({ lowest: major, highest: major });
});

test("a TOML lock file settles an open requirement, and a broken manifest says nothing", () => {
  const files = {
    "pyproject.toml": '[project]\ndependencies = ["lib"]',
    "uv.lock": '[[package]]\nversion = "7.1"\nname = "lib"',
  };
  expect(majorsIn(filesOf(files), "pyproject.toml", "lib")).toEqual({ lowest: 7, highest: 7 });
  expect(declaredIn(filesOf({ "Cargo.toml": "[dependencies\n" }), "Cargo.toml")).toBeUndefined();
});

test("a name counts in code, and never in a comment or within a longer name", () => {
  const comments = { "a.js": "// ", "a.py": "# ", "a.sql": "-- ", "a.go": "/* ", "a.rb": "# " };
  fc.assert(
    fc.property(word, fc.constantFrom(...Object.entries(comments)), (name, [path, comment]) => {
      const decoys = `x = "it's" ${comment}${name}() */\nmy${name}(${name}2)\n`;
      expect(hasName(path, decoys, name)).toBe(false);
      expect(hasName(path, `${decoys}y = ${name}(1)\n`, `${name}()`)).toBe(true);
    }),
  );
});

test("any text can be read as a note, as code and as a manifest", () => {
  const piece = fc.constantFrom(...`/* */ " ' \` """ # [ ] ( \\ = lib 1. dependencies=[ [project] \n`.split(" "), " ");
  const paths = ["pyproject.toml", "setup.py", "package.json", "go.mod", "Gemfile", "pom.xml"];
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 400, size: "max" }), fc.constantFrom(...paths), (pieces, path) => {
      const text = pieces.join("");
      expect(majorsIn(filesOf({ [path]: text }), path, "absent")).toBeUndefined();
      for (const { name } of namesIn(text)) expect(text).toContain(name.replace("()", ""));
      expect(hasName(path, text, "absent")).toBe(false);
    }),
  );
  const unclosed = `install_requires=[\n${"# a comment of some length\n".repeat(50)}`;
  expect(majorsIn(filesOf({ "setup.py": unclosed }), "setup.py", "lib")).toBeUndefined();
});

test("rests-on is read back as it was written, without paths that leave the project", () => {
  const file = fc.stringMatching(/^[a-z]{1,5}( in | 2 |#|\/)[a-z]{1,5}\.js$/);
  const fact = fc.oneof(
    fc.record({ kind: fc.constant("file"), file }),
    fc.record({ kind: fc.constant("name"), file, name: word }),
    fc.record({ kind: fc.constant("dependency"), file, name: word, major: fc.constantFrom("0.4", "18") }),
  );
  const commit = { id: "0123456789ab", time: 1_700_000_000_000 };
  const strays = ["file ../x", "file /etc/hosts", "name a in .git/config", "the staging database"];
  fc.assert(
    fc.property(fc.array(fact, { minLength: 1 }), fc.array(fact), fc.boolean(), (facts, unnamed, isStated) => {
      const basis = { facts, unnamed, isStated, commit };
      expect(parseBasis([...formatBasis(basis), ...strays])).toEqual(basis);
    }),
  );
});
