import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { appendJson, removeJson } from "../../src/setup/json-edit.js";

test("property: an addition reads back, and its removal restores every byte", () => {
  const object = fc.dictionary(fc.stringMatching(/^[a-z]{1,4}$/), fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(
      object,
      fc.array(fc.jsonValue({ maxDepth: 1 })),
      fc.constantFrom(0, 2, 4, "\t"),
      fc.boolean(),
      (others, list, indent, isWindows) => {
        const text = JSON.stringify({ theList: list, ...others }, null, indent).replaceAll(
          "\n",
          isWindows ? "\r\n" : "\n",
        );
        const added = appendJson(appendJson(text, ["theList"], { a: [1] }), [], { b: "c" }, "newKey");
        const before = JSON.parse(text);
        expect(JSON.parse(added)).toEqual({ ...before, theList: [...before.theList, { a: [1] }], newKey: { b: "c" } });
        expect(removeJson(removeJson(added, ["newKey"]), ["theList", list.length])).toBe(text);
      },
    ),
  );
});

test.each([0, 1, 2])("removing item %i keeps the comments and the others", (index) => {
  const result = removeJson("[\n  1, // one\n  2 /* two */,\n  // three\n  3\n]", [index]);
  const errors = [];
  expect([parse(result, errors), errors]).toEqual([[1, 2, 3].toSpliced(index, 1), []]);
  expect(result).toMatch(/one.*two.*three/s);
});
