import { seccompFilter } from "../../os/platform/seccomp.ts";
import type { Policy } from "./policy.ts";
import { type Entry, quote } from "./shell.ts";

/** Namespaces with an empty root, into which only the grants are mounted. */
export function bubblewrapEntry(program: string, policy: Policy, folder: string): Entry {
  const filter = `${folder}/seccomp.bpf`;
  Deno.writeFileSync(filter, seccompFilter());
  const options = [
    ["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--new-session", "--die-with-parent"],
    ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...policy.hidden.map((path) => ["--tmpfs", path]),
    // A toolchain may be uninstalled while a skill is active.
    ...policy.read.map((path) => ["--ro-bind-try", path, path]),
    ...policy.write.map((path) => ["--bind", path, path]),
    ...policy.links.map(([path, target]) => ["--symlink", target, path]),
  ];
  const seal = [...policy.hidden, "/"].flatMap((path) => ["--remount-ro", path]);
  return {
    before: [`exec 9<${quote(filter)}`],
    start: `${quote(program, ...options.flat())} \${file:+--bind "$file" "$file"} ${
      quote(...seal)
    } --seccomp 9 --`,
  };
}
