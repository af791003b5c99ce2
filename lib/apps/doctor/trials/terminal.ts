import { Pty } from "../../../core/terminal/pty.ts";

export async function terminalFaults(): Promise<string[]> {
  const args = ["-c", 'read word && test -t 1 && echo "got $word"'];
  let shown = "";
  try {
    const pty = new Pty({ file: "/bin/sh", args, cwd: "/", env: {} }, { cols: 80, rows: 24 }, {
      data: (bytes) => shown += new TextDecoder().decode(bytes),
      pause() {},
    });
    pty.writeSome(new TextEncoder().encode("keys\r"));
    await pty.exited;
  } catch {
    return ["a terminal opens"];
  }
  return shown.includes("got keys") ? [] : ["a program takes keys"];
}
