import { decodeText } from "./decode.js";

export { decodeText };
export const decodeEditable = (bytes: Buffer): { text: string } => ({ text: decodeText(bytes) });
