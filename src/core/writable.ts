import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "./errors.js";

/** A missing path counts as writable if it can be made. */
export function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch (error) {
    return errorCode(error) === "ENOENT" && isWritable(dirname(path));
  }
}
