import type { Attendance } from "../upkeep/sync/network.js";
import { hasTerminal } from "./confirm.js";

export const attendance = (): Attendance => (hasTerminal() ? "terminal" : "script");
