import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// A global install from a git URL runs this without having installed the build tools.
if (!existsSync("node_modules/esbuild")) {
  execSync("npm ci --ignore-scripts --include=dev --global=false --prefix .", { stdio: ["ignore", 2, 2] });
}
await import("./build.js");
