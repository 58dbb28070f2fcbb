import { isUtf8 } from "node:buffer";

const WINDOWS_1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";
const UTF8_SEQUENCE_OR_BYTE =
  /[\xc2-\xdf][\x80-\xbf]|\xe0[\xa0-\xbf][\x80-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]{2}|\xed[\x80-\x9f][\x80-\xbf]|\xf0[\x90-\xbf][\x80-\xbf]{2}|[\xf1-\xf3][\x80-\xbf]{3}|\xf4[\x80-\x8f][\x80-\xbf]{2}|[\x80-\xff]/g;
/** A byte that is not UTF-8 travels as a lone surrogate, which no real text holds. */
const STRAY_BYTE = /([\udc80-\udcff])/gu;

export interface EditableText {
  text: string;
  /** The bytes of an edited `text`, in which all that was not edited is as it was read. */
  encode(text: string): Buffer;
}

function decodeUtf16(bytes: Buffer, bigEndian: boolean, mark = "\ufeff"): EditableText {
  const swap = (buffer: Buffer): Buffer => (bigEndian ? Buffer.from(buffer).swap16() : buffer);
  return {
    text: swap(bytes.subarray(2 * mark.length)).toString("utf16le"),
    encode: (text) => swap(Buffer.from(mark + text, "utf16le")),
  };
}

function decodeMixed(bytes: Buffer): EditableText {
  let hasUtf8 = false;
  const text = bytes.toString("latin1").replace(UTF8_SEQUENCE_OR_BYTE, (sequence) => {
    if (sequence.length === 1) return String.fromCharCode(0xdc00 + sequence.charCodeAt(0));
    hasUtf8 = true;
    return Buffer.from(sequence, "latin1").toString();
  });
  const encode = (edited: string): Buffer => {
    // A Latin-1 file stays one for as long as the added text allows.
    const encoding = hasUtf8 || /[^\0-\xff\udc80-\udcff]/u.test(edited) ? "utf8" : "latin1";
    const pieces = edited.split(STRAY_BYTE);
    return Buffer.concat(pieces.map((piece, index) => Buffer.from(piece, index % 2 ? "latin1" : encoding)));
  };
  return { text, encode };
}

/** Decodes UTF-8, UTF-16 or Latin-1 so that it can be written back. A byte order mark is kept aside. */
export function decodeEditable(bytes: Buffer): EditableText {
  const start = bytes.toString("hex", 0, 3);
  if (/^(fffe|feff)/.test(start) && bytes.length % 2 === 0) return decodeUtf16(bytes, start.startsWith("feff"));
  // Without a mark, UTF-16 shows in a zero byte beside each of its first letters.
  const unmarked = bytes.length % 2 === 0 && /^(?:(00(?!00)..){2}|(?:(?!00)..00){2})/.exec(bytes.toString("hex", 0, 4));
  if (unmarked) return decodeUtf16(bytes, unmarked[1] !== undefined, "");
  const mark = bytes.subarray(0, start === "efbbbf" ? 3 : 0);
  const rest = bytes.subarray(mark.length);
  const { text, encode } = isUtf8(rest)
    ? { text: rest.toString(), encode: (edited: string) => Buffer.from(edited) }
    : decodeMixed(rest);
  return { text, encode: (edited) => Buffer.concat([mark, encode(edited)]) };
}

/** Text for reading, from a file in any encoding that people save in. */
export function decodeText(bytes: Buffer): string {
  const { text } = decodeEditable(bytes);
  if (text.isWellFormed()) return text;
  return text
    .replace(STRAY_BYTE, (stray) => {
      const byte = stray.charCodeAt(0) - 0xdc00;
      return WINDOWS_1252[byte - 0x80] ?? String.fromCharCode(byte);
    })
    .toWellFormed();
}
