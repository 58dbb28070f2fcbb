import { existsSync, readFileSync } from "node:fs";

/** The judge must have given a verdict on each point that it listed and on each note that was stored. */
function verdictsOn(stem) {
  const read = (name) => JSON.parse(readFileSync(`${stem}.${name}.json`, "utf8"));
  const [{ points }, { notes }, verdicts] = ["points", "result", "verdicts"].map(read);
  const answer = (verdict, key, subject) => {
    if (typeof verdict?.[key] !== "boolean") throw new Error(`there is no true or false "${key}" for ${subject}`);
    return verdict[key];
  };
  const onPoint = (id) => verdicts.points?.find((verdict) => verdict.id === id);
  const onNote = (name) => verdicts.notes?.find((verdict) => verdict.name === name);
  return {
    "Lasting points caught": points.map(({ id }) => answer(onPoint(id), "caught", `point ${id}`)),
    "Notes worth keeping": notes.map((name) => answer(onNote(name), "worth_keeping", name)),
    "Notes invented": notes.map((name) => answer(onNote(name), "invented", name)),
    "Lines that tell what was achieved": [answer(verdicts, "line_telling", "the line")],
  };
}

/** Each stem is the path of a session's files without their endings. */
export function judgedFigures(stems) {
  const judged = stems
    .filter((stem) => existsSync(`${stem}.verdicts.json`))
    .flatMap((stem) => {
      try {
        return verdictsOn(stem);
      } catch (error) {
        console.error(`${stem}.verdicts.json is left out: ${error.message}`);
        process.exitCode = 1;
        return [];
      }
    });
  const rows = Object.keys(judged[0] ?? {}).map((figure) => {
    const all = judged.flatMap((session) => session[figure]);
    const count = all.filter(Boolean).length;
    return { figure, count, of: all.length, share: all.length > 0 ? `${Math.round((100 * count) / all.length)}%` : "" };
  });
  return { sessions: judged.length, rows };
}
