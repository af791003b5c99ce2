import { sandboxSystem } from "../../os/platform/sandbox.ts";
import type { Policy } from "./policy.ts";
import { type Entry, quote, writeWhole } from "./shell.ts";

/** nono's own defaults, which open all of /tmp and on macOS much more. The policy replaces them. */
const DEFAULT_GROUPS = [
  "system_read_macos",
  "system_read_linux_core",
  "system_write_macos",
  "system_write_linux",
  "user_tools",
  "homebrew_macos",
  "homebrew_linux",
];

/** Landlock and seccomp on Linux, Seatbelt on macOS. */
export function nonoEntry(program: string, policy: Policy, folder: string): Entry {
  const { room, fixed = [] } = policy;
  const profile = `${folder}/nono.json`;
  writeWhole(
    profile,
    JSON.stringify({
      meta: { name: "pond" },
      groups: { exclude: DEFAULT_GROUPS },
      security: {
        signal_mode: "allow_same_sandbox",
        capability_elevation: false,
        ipc_mode: sandboxSystem.nonoIpcMode,
      },
      network: { block: !room },
      workdir: { access: "none" },
      ...sandboxSystem.nonoProfile({
        writable: policy.write,
        aliases: policy.links.map(([path]) => path),
        secrets: (policy.secrets ?? []).map(({ path }) => path),
        fixed: fixed.map(({ path }) => path),
        hasNetwork: Boolean(room),
        sharesHereDocuments: Boolean(policy.sharesHereDocuments),
      }),
    }),
  );
  // With a home of its own, none of the user's nono settings can widen the policy.
  const own = { HOME: `${folder}/nono-home`, TMPDIR: `${folder}/nono-temp` };
  for (const path of Object.values(own)) Deno.mkdirSync(path, { recursive: true });
  const { kernelFiles, streams } = sandboxSystem;
  // As flags, since a profile would read * and $ in a path as patterns.
  const grants = [
    ...policy.read.map((
      path,
    ) => [Deno.statSync(path).isDirectory ? "--read" : "--read-file", path]),
    // Not --allow, which splits its path at commas.
    ...policy.write.map((path) => ["--read", path, "--write", path]),
    ...kernelFiles.read.map((path) => ["--read-file", path]),
    ...kernelFiles.write.map((path) => ["--allow-file", path]),
    room ? sandboxSystem.nonoLoopbackOnly : ["--block-net"],
    ...(room?.ports ?? []).map((port) => ["--open-port", String(port)]),
    room ? ["--allow-unix-socket", room.socket, "--allow-unix-socket-subtree-bind", room.temp] : [],
    ...(room ? kernelFiles.forWork : []).map((path) => ["--read", path]),
  ];
  const words = [
    ...Object.entries(own).map(([name, path]) => `${name}=${path}`),
    "NONO_NO_UPDATE_CHECK=1",
    program,
    ...["run", "--silent", "--no-audit", "--no-rollback", "--no-diagnostics"],
    ...["--profile", profile, ...grants.flat()],
  ];
  return {
    before: [
      "streams=",
      ...streams.map((path) => `[ -f ${path} ] && streams="$streams --write-file ${path}"`),
    ],
    start: `${quote(...words)} $streams \${file:+--allow-file "$file"} --`,
  };
}
