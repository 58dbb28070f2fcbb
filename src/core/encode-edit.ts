import { MementoError } from "./errors.js";

type Encoder = (text: string) => Buffer | undefined;

/** Node's versions differ on the bytes 0x80 to 0x9f, so the decoder is asked which character each byte stands for. */
function toLatin1(text: string): Buffer | undefined {
  const characters = new TextDecoder("latin1").decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  const bytes = Buffer.alloc(text.length);
  for (let at = 0; at < text.length; at++) {
    const byte = characters.indexOf(text.charAt(at));
    if (byte < 0) return undefined;
    bytes[at] = byte;
  }
  return bytes;
}

const ENCODERS: Encoder[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  toLatin1,
];

export interface Edit {
  /** The file held these bytes, which were read as `text`. */
  bytes: Buffer;
  text: string;
  edited: string;
}

/** An encoder that gives back the file as it was read also keeps all that an edit leaves alone. */
function encoderFor({ bytes, text }: Edit): Encoder | undefined {
  // A text that opens with a zero is in some wider encoding, where added text would be garbage.
  return text.slice(0, 2).includes("\0") ? undefined : ENCODERS.find((encode) => encode(text)?.equals(bytes));
}

/** Gives the edited file in its own encoding, or undefined if that could not keep its other bytes. */
export const tryEncodeEdit = (edit: Edit): Buffer | undefined => encoderFor(edit)?.(edit.edited);

/** Gives the edited file in its own encoding, and refuses an edit that could not keep its other bytes. */
export function encodeEdit(path: string, edit: Edit): Buffer {
  const bytes = tryEncodeEdit(edit);
  if (bytes) return bytes;
  const cause = encoderFor(edit)
    ? "is not UTF-8, and Latin-1 cannot hold the new text"
    : "is damaged or in an unknown encoding, so an edit could not keep its other bytes";
  throw new MementoError("bad-input", `${path} ${cause}`, "Save it as UTF-8 and try again; it was not changed.");
}
