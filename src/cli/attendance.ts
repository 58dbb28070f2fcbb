import type { Attendance } from "../sync/network.js";
import { hasTerminal } from "./confirm.js";

export const attendance = (): Attendance => (hasTerminal() ? "terminal" : "script");
