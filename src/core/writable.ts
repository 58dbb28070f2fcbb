import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "./errors.js";

/** Whether `path` can be changed or, if it is missing, made. */
export function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch (error) {
    return errorCode(error) === "ENOENT" && isWritable(dirname(path));
  }
}
