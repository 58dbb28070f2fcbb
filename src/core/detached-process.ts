interface Launch {
  cwd: string;
  env: Record<string, string | undefined>;
}

/**
 * The program outlives this process and has no input or output. The result is its pid, or undefined if it could not
 * start.
 */
export function startDetached(file: string, args: string[], { cwd, env }: Launch): number | undefined {
  // The module is loaded here because it costs a fifth of Node's start-up, and most hooks start nothing.
  const { spawn } = process.getBuiltinModule("node:child_process");
  try {
    const child = spawn(file, args, { cwd, env, detached: true, stdio: "ignore" });
    // The missing pid reports the failure.
    child.on("error", () => {}).unref();
    return child.pid;
  } catch {
    // Node throws some failures, such as a lack of memory, and emits the others.
    return undefined;
  }
}
