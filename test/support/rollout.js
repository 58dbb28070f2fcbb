/** A Codex rollout from `[type, payload]` pairs, after its opening entry. */
export function rollout(
  items,
  { id = "019e0000-0000-7000-8000-000000000001", time = Date.now() - 60_000, cwd = "/srv/shop-api" } = {},
) {
  const all = [["session_meta", { id, cwd, originator: "codex-tui", git: { branch: "main" } }], ...items];
  return all
    .map(
      ([type, payload], index) =>
        `${JSON.stringify({ timestamp: new Date(time + index).toISOString(), type, payload })}\n`,
    )
    .join("");
}

export const typed = (message) => ["event_msg", { type: "user_message", message }];

/** An item as current rollouts report it. */
export const completed = (type, fields) => ["event_msg", { type: "item_completed", item: { type, ...fields } }];
export const said = (type, text) => completed(type, { content: [{ type: "text", text }] });
