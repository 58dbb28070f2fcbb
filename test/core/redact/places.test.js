import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { redact } from "../../../src/core/redact/redact.js";
import { ALPHANUMERIC, HEX, noise } from "./fakes.js";
import { KEY_PLACES, LOOK_ALIKES, PASSWORD_PLACES } from "./places.js";

const PASSWORDS = ["hunter2", "Tr0ub4dor&3", "Summer2024!", "xK9#mP2$vL5q", "correct-horse-battery", noise(12)];
const KEYS = [noise(32), noise(32, HEX), noise(64, HEX), `${noise(20)}/${noise(12)}+a7Q=`];

const filled = (template, value) => template.replaceAll("§", () => value);

function expectOnlyTheValueGone(template, values) {
  const results = values.map((value) => redact(filled(template, value)));
  expect(results).toEqual(values.map(() => filled(template, "[REDACTED]")));
}

describe.each(Object.entries(PASSWORD_PLACES))("a password %s", (_kind, templates) => {
  test.each(templates)("%j", (template) => expectOnlyTheValueGone(template, PASSWORDS));
});

test.each(KEY_PLACES)("a key in %j", (template) => expectOnlyTheValueGone(template, KEYS));

test.each(LOOK_ALIKES)("%j survives", (text) => {
  expect(redact(text)).toBe(text);
});

test("a generated value goes from any of these places, whatever lines surround it", () => {
  const template = fc.constantFrom(...Object.values(PASSWORD_PLACES).flat(), ...KEY_PLACES);
  const other = fc.constantFrom(...LOOK_ALIKES);
  fc.assert(
    fc.property(other, template, other, fc.nat(1e6), (before, place, after, seed) => {
      const key = `${noise(30, ALPHANUMERIC, seed)}7x4Q`;
      const once = redact(`${before}\n\n${filled(place, key)}\n\n${after}`);
      expect(once).not.toContain(key);
      expect(redact(once)).toBe(once);
    }),
  );
});

test("a commit's hash and a test's name survive next to any label", () => {
  const label = fc.constantFrom("password", "API key", "token", "secret", "Passwort", "DB_PASSWORD");
  const text = fc.constantFrom(
    "H Fix the L\nH Document the L",
    "[main S] Rotate the L\n 1 file changed",
    "The L was removed in commit H.",
    "The L broke with S, see TestLogin_OAuth2_Refresh401",
    "Tests of the L:\ntest_rejects_expired_v2",
    "Fixed the L in:\nH",
  );
  fc.assert(
    fc.property(label, text, fc.nat(1e6), (name, form, seed) => {
      const hash = noise(40, HEX, seed);
      const line = form.replace(/\b[HSL]\b/g, (mark) => ({ H: hash, S: hash.slice(0, 7), L: name })[mark]);
      expect(redact(line)).toBe(line);
    }),
  );
});
