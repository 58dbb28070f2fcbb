import fc from "fast-check";
import { expect, test } from "vitest";
import { readDate } from "../../src/vault/dates.js";

const local = (...fields) => new Date(2024, 2, 25, ...fields).getTime();

test.each([
  "2024-03-25",
  "2024/3/25",
  "2024.03.25",
  "20240325",
  "25.03.2024",
  "25.3.24",
  "25/03/2024",
  "03/25/2024",
  "25-Mar-2024",
  "March 25th, 2024",
  "Monday, March 25, 2024",
  "25 March 2024",
  "25. März 2024",
  "lun. 25 mars 2024",
  "25 de marzo de 2024",
  "2024年3月25日",
  "2024년 3월 25일",
  "２０２４-０３-２５",
  "2024-03-25 Monday",
  "2024 Mar 25",
])("%s is that day's local midnight", (written) => {
  expect(readDate(written)).toBe(local());
});

test.each([
  ["2024-03-25T14:30", local(14, 30)],
  ["2024-03-25 14:30:15.250", local(14, 30, 15, 250)],
  ["202403251430", local(14, 30)],
  ["Monday, March 25th 2024, 2:30:15 pm", local(14, 30, 15)],
  ["3/25/2024 12:05 AM", local(0, 5)],
  ["2024-03-25T14:30:00Z", Date.UTC(2024, 2, 25, 14, 30)],
  ["2024-03-25T14:30:00-03:30", Date.UTC(2024, 2, 25, 18)],
  ["Mon, 25 Mar 2024 14:30:00 +0100", Date.UTC(2024, 2, 25, 13, 30)],
  ["Mon Mar 25 2024 14:30:00 GMT+0100 (Central European Time)", Date.UTC(2024, 2, 25, 13, 30)],
  ["1711377000", Date.UTC(2024, 2, 25, 14, 30)],
  ["2024-03", new Date(2024, 2).getTime()],
])("%s has its time", (written, time) => {
  expect(readDate(written)).toBe(time);
});

test("a date that could be day or month first is not guessed", () => {
  expect(readDate("01/02/2024")).toBe("ambiguous");
});

test.each(["{{date}}", "2024-02-30", "2024-13-01", "Sprint 2024", "7", ""])("%j is no date", (written) => {
  expect(readDate(written)).toBeUndefined();
});

test("any instant is read back from its ISO form, and no text gives an invalid time", () => {
  const instants = fc.date({ min: new Date("1900-01-01"), max: new Date("2200-01-01"), noInvalidDate: true });
  fc.assert(fc.property(instants, (date) => readDate(date.toISOString()) === date.getTime()));
  const nearDates = fc.string({ unit: fc.constantFrom(..."0123456789-/.: tz+", "mar", "2024") });
  fc.assert(
    fc.property(
      nearDates,
      (text) => typeof readDate(text) !== "number" || new Date(readDate(text)).getFullYear() > 998,
    ),
  );
});
