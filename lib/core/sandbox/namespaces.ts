/** The network and process namespaces that a contained agent's commands share under bubblewrap. */
import { spawn } from "node:child_process";
import { ownChild } from "../../os/process/children.ts";
import { placeEtc, type SharedEtc, sharedEtc } from "./shared_etc.ts";

export const NSENTER = "/usr/bin/nsenter";
const START_TIMEOUT_MS = 15_000;

export interface Namespaces {
  /** Their first process. No command can signal it or look into it. */
  holder: number;
  etc: SharedEtc;
  /** Resolves once every process in them has ended. */
  ended: Promise<unknown>;
  end(): void;
}

/** Null if they cannot be made. They also end with this process. No policy may grant `folder`. */
export async function holdNamespaces(
  bubblewrap: string,
  folder: string,
): Promise<Namespaces | null> {
  const etc = sharedEtc(`${folder}/etc`);
  const child = spawn(bubblewrap, [
    ...["--unshare-user", "--unshare-net", "--unshare-pid", "--unshare-ipc", "--as-pid-1"],
    ...["--cap-drop", "ALL", "--new-session", "--dev-bind", "/", "/", "--proc", "/proc"],
    ...placeEtc(etc),
    // Bash reaps the orphans that come to it.
    ...["--info-fd", "2", "/bin/bash", "--norc", "-c", "echo ready; read line"],
  ], { cwd: "/", env: {} });
  child.on("error", () => {});
  if (child.pid === undefined) return null;
  const ended = new Promise((resolve) => child.on("exit", resolve));
  ownChild(child.pid, ended);
  const end = () => void child.stdin.on("error", () => {}).destroy();
  const timer = setTimeout(() => child.kill("SIGKILL"), START_TIMEOUT_MS);
  let info = "";
  const ready = Promise.all([
    new Promise<number>((resolve) =>
      child.stderr.on("data", (chunk) => {
        const pid = (info += chunk).match(/"child-pid": (\d+)\D/)?.[1];
        if (pid) resolve(Number(pid));
      })
    ),
    new Promise((resolve) => child.stdout.once("data", resolve)),
  ]);
  const holder = await Promise.race([ready.then(([pid]) => pid), ended.then(() => null)]);
  clearTimeout(timer);
  if (holder === null) end();
  return holder === null ? null : { holder, etc, ended, end };
}

/** The words that run a command in them. They confine nothing by themselves. */
export function joining(holder: number, which: "all" | "network"): string[] {
  const others = which === "all" ? ["--pid", "--ipc", "--mount"] : [];
  return [
    NSENTER,
    "--target",
    String(holder),
    "--preserve-credentials",
    "--user",
    "--net",
    ...others,
  ];
}
