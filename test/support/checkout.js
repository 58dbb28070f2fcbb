import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./sandbox.js";

/** A new git repository in the sandbox that holds the working tree's files, as a fresh clone would. */
export function freshCheckout(box) {
  const checkout = box.repository("checkout");
  const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: REPOSITORY,
    encoding: "utf8",
  });
  for (const path of listed.split("\0").filter((name) => name && existsSync(join(REPOSITORY, name))))
    cpSync(join(REPOSITORY, path), join(checkout, path));
  box.git(["add", "--all"], checkout);
  box.git(["commit", "-m", "Snapshot"], checkout);
  return checkout;
}

/** Lets the sandbox's npm reach the registry as this machine's does, and share its download cache. */
export function allowNpm(box) {
  box.addTools("npm", "sh", "env", "dirname", "cmp", "cp", "sed", "basename", "uname");
  for (const key of ["registry", "cafile", "cache", "proxy", "https-proxy"]) {
    const value = execFileSync("npm", ["config", "get", key], { encoding: "utf8" }).trim();
    if (!["null", "undefined", ""].includes(value)) box.env[`npm_config_${key.replace("-", "_")}`] = value;
  }
  for (const name of ["NODE_EXTRA_CA_CERTS", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"])
    if (process.env[name]) box.env[name] = process.env[name];
}
