/**
 * A fingerprint names a text in 16 hex digits. It is not for secrets, and exists because loading `node:crypto` would
 * slow every hook.
 */
export function fingerprint(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul((high << 5) | (high >>> 27), 0x85ebca6b) ^ unit ^ low;
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** Names are distinct across processes, and sort by `time`. */
export function uniqueName(time = Date.now()): string {
  const order = String(Math.max(0, Math.floor(time))).padStart(14, "0");
  return `${order}-${process.pid.toString(36)}${Math.random().toString(36).slice(2, 10)}`;
}
