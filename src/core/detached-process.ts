interface Launch {
  cwd: string;
  env: Record<string, string | undefined>;
}

interface ProcessHandle {
  pid?: number;
  onexit?: () => void;
  spawn(options: object): number;
  unref(): void;
  close(): void;
}

/**
 * The handle that `node:child_process` wraps. To load that module brings in Node's network stack, which takes a fifth
 * of Node's own start-up. The handle is used only where Node's source shows that it is called as we call it.
 */
function bareHandle(): ProcessHandle | undefined {
  try {
    const { binding } = process as unknown as { binding(name: string): Record<string, unknown> };
    if (!String(binding("natives")["internal/child_process"]).includes("this._handle.spawn(options)")) return undefined;
    return new (binding("process_wrap").Process as new () => ProcessHandle)();
  } catch {
    return undefined;
  }
}

/** Starts a program that outlives this process, with no input or output. Gives its pid, or undefined if it could not start. */
export function startDetached(file: string, args: string[], { cwd, env }: Launch): number | undefined {
  const handle = bareHandle();
  if (!handle) {
    const { spawn } = process.getBuiltinModule("node:child_process");
    const child = spawn(file, args, { cwd, env, detached: true, stdio: "ignore" });
    // The missing pid says so.
    child.on("error", () => {}).unref();
    return child.pid;
  }
  handle.onexit = () => handle.close();
  const error = handle.spawn({
    file,
    args: [file, ...args],
    cwd,
    envPairs: Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`)),
    stdio: [0, 1, 2].map(() => ({ type: "ignore" })),
    detached: true,
  });
  handle.unref();
  return error === 0 ? handle.pid : undefined;
}
