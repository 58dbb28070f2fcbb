import { ensureString } from "ensure-string";

/** Reads UTF-8, UTF-16 with a byte order mark, or Latin-1. The mark is not part of the text. */
export const decodeText = (bytes: Buffer): string => ensureString(bytes);
