import { serve } from "../../mcp/server.js";
import type { Invocation } from "../command.js";

export default function mcp({ options }: Invocation<{ dir?: string }>): Promise<void> {
  return serve(options.dir);
}
