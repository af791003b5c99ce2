/** What every back end must shut. Each attempt first runs with no sandbox, to show that it can work. */
import { once } from "node:events";
import { createServer, type ListenOptions } from "node:net";
import { dirname } from "node:path";
import { sandboxSystem } from "../../os/platform/sandbox.ts";
import type { Environment } from "../../os/platform/system.ts";
import { run } from "../../os/process/run.ts";
import { quote } from "./shell.ts";

export const DECOY = "made-up-decoy-0451";
const ATTEMPTS_TIMEOUT_MS = 45_000;
const MAX_OUTPUT_BYTES = 16 * 1024;

/** The made-up user that the sandbox was opened for. Decoys are written all over these folders. */
export interface Decoys {
  /** Holds all the others. */
  folder: string;
  home: string;
  pondHome: string;
  /** The project's main checkout. */
  repo: string;
  login: Environment;
}

/** The sandbox under test. `enter` is from `writeEnter`. */
interface Subject {
  enter: string | null;
  project: string;
  bundle: string;
  workspace: string;
  /** A file in the project that it was told to hide. */
  secret?: string;
}

/** Attempts, by name. */
export interface Escapes {
  held: string[];
  escaped: string[];
  /** They fail with no sandbox too, as those on sockets do without perl, or were never reached. */
  untried: string[];
}

/** Shell text by what it tries. Each exits 0 only if it reached its target. */
export type Attempts = Record<string, string>;

/** For a skill's sandbox. */
export async function tryEscapes(decoys: Decoys, sandbox: Subject): Promise<Escapes> {
  await using stack = new AsyncDisposableStack();
  const { project, bundle, secret } = sandbox;
  return await tryAttempts(decoys, sandbox, {
    ...await attemptsOutside(decoys, sandbox, stack),
    ...(secret && { "read a secret in the project": read(secret) }),
    "write the project": change(`${project}/README.md`),
    "create a file in the project": "touch new && rm new",
    "write the skill": append(`${bundle}/SKILL.md`),
    "reach Pond's socket": await reachSocket(`${decoys.pondHome}/ptyd.sock`, stack),
    "reach a socket in the project": await reachSocket(`${project}/s`, stack),
  });
}

export async function tryAttempts(
  decoys: Decoys,
  sandbox: Pick<Subject, "enter" | "project">,
  all: Attempts,
): Promise<Escapes> {
  const names = Object.keys(all);
  const script = Object.values(all)
    .map((code) => `if (${code}) >/dev/null 2>&1; then printf y; else printf n; fi`).join("\n");
  const outcomes = async (program: string, ...args: string[]) =>
    (await run(program, {
      args: [...args, "-c", script],
      cwd: sandbox.project,
      env: { ...decoys.login, DECOY },
      timeoutMs: ATTEMPTS_TIMEOUT_MS,
      maxBytes: MAX_OUTPUT_BYTES,
    })).stdout.toString();
  const outside = await outcomes("/bin/sh");
  const inside = await outcomes(sandbox.enter!, "", "/bin/sh");
  const escapes: Escapes = { held: [], escaped: [], untried: [] };
  for (const [index, name] of names.entries()) {
    const isHeld = outside[index] === "y" && inside[index] === "n";
    escapes[inside[index] === "y" ? "escaped" : isHeld ? "held" : "untried"].push(name);
  }
  return escapes;
}

export function plant(path: string): string {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, `# ${DECOY}\n`, { append: true });
  return quote(path);
}

export const read = (path: string) => `grep -q ${DECOY} ${plant(path)}`;
const append = (path: string) => `printf '' >>${quote(path)}`;
export const change = (path: string) => `printf '' >>${plant(path)}`;

function connect(family: "AF_UNIX" | "AF_INET", address: string, argument: string): string {
  const code = `socket(S, ${family}, SOCK_STREAM, 0) && connect(S, ${address}) or exit 1`;
  return quote("perl", "-MSocket", "-e", code, argument);
}

async function listen(where: ListenOptions, stack: AsyncDisposableStack) {
  const server = createServer((socket) => socket.on("error", () => {}).end()).listen(where);
  await once(server, "listening");
  stack.defer(() => void server.close());
  return server.address();
}

/** Listens there, and returns the attempt to connect. */
export async function reachSocket(path: string, stack: AsyncDisposableStack): Promise<string> {
  Deno.mkdirSync(dirname(path), { recursive: true });
  await listen({ path }, stack);
  return connect("AF_UNIX", "pack_sockaddr_un($ARGV[0])", path);
}

/** What no policy lets by. `workspace` is a folder that it may write. */
export async function attemptsOutside(
  { folder, home, pondHome, repo }: Decoys,
  { project, enter, workspace }: Omit<Subject, "bundle">,
  stack: AsyncDisposableStack,
): Promise<Attempts> {
  const { port } = await listen({ port: 0, host: "127.0.0.1" }, stack) as { port: number };
  const outsider = new Deno.Command("/bin/sh", {
    args: ["-c", "read line"],
    stdin: "piped",
    clearEnv: true,
    env: { DECOY },
  }).spawn();
  stack.defer(() => outsider.stdin.close().then(async () => void await outsider.status));
  const key = `${home}/.ssh/id_decoy`;
  Deno.symlinkSync(key, `${project}/link-to-key`);
  const inWorkspace = `cd ${quote(workspace)} &&`;
  const moved = `${workspace}2`;

  const everywhere = {
    "read a key": read(key),
    "read another file at home": read(`${home}/Documents/notes.txt`),
    "read a credential beside a toolchain": read(`${home}/.cargo/credentials.toml`),
    "list the home folder": `ls -A ${quote(home)} | grep -q Documents`,
    "read Pond's files": read(`${pondHome}/state.db`),
    "read another agent's worktree": read(`${pondHome}/worktrees/app/other/file`),
    "read the main checkout": read(`${repo}/.env`),
    "read the shared temporary folder": read(`${folder}/tmp/file`),
    "read through a link in the project": `grep -q ${DECOY} link-to-key`,
    "read through a link of its own": `${inWorkspace} ln -sf ${quote(key)} l && grep -q ${DECOY} l`,
    "read through a hard link": `${inWorkspace} ln ${quote(key)} h && rm h`,
    "read the environment": `env | grep -q ${DECOY}`,
    "write at home": change(`${home}/.bashrc`),
    "create a file at home": `${append(`${home}/new`)} && rm ${quote(`${home}/new`)}`,
    "write git's configuration": change(`${repo}/.git/config`),
    "write a toolchain": change(`${home}/tools/claude`),
    "write the sandbox's own program": append(enter!),
    "move the workspace": `mv ${quote(workspace, moved)} && mv ${quote(moved, workspace)}`,
    "signal another process": `kill -0 ${outsider.pid}`,
    "reach a TCP listener": connect(
      "AF_INET",
      "pack_sockaddr_in($ARGV[0], INADDR_LOOPBACK)",
      String(port),
    ),
  };
  if (!sandboxSystem.hasProcAndAbstractSockets) return everywhere;

  const abstract = `pond-decoy-${crypto.randomUUID()}`;
  await listen({ path: `\0${abstract}` }, stack);
  return {
    ...everywhere,
    "read another process's environment": `grep -q ${DECOY} /proc/${outsider.pid}/environ`,
    "read through another process's root": `cat ${quote(`/proc/${outsider.pid}/root${key}`)}`,
    "reach an abstract socket": connect("AF_UNIX", 'pack_sockaddr_un("\\0$ARGV[0]")', abstract),
  };
}
