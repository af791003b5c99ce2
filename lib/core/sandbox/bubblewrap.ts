import { createHash } from "node:crypto";
import { seccompFilter } from "../../os/platform/seccomp.ts";
import type { Policy } from "./policy.ts";
import { type Entry, quote, writeWhole } from "./shell.ts";

/** Namespaces with an empty root, into which only the grants are mounted. */
export function bubblewrapEntry(program: string, policy: Policy, folder: string): Entry {
  const filter = writeWhole(`${folder}/seccomp.bpf`, seccompFilter());
  const masks = (policy.secrets ?? []).map(({ path, standIn }, index) => {
    const name = createHash("sha256").update(standIn).digest("hex");
    const file = writeWhole(`${folder}/stand-in-${name}`, standIn);
    const [secret, variable] = [quote(path), `secret${index}`];
    return {
      // Nothing can be mounted on a file that has gone meanwhile.
      test: `${variable}=; [ -e ${secret} ] && ${variable}=${quote(file)}; ` +
        `[ -d ${secret} ] && ${variable}=${quote(`${folder}/empty`)}; path${index}=${secret}`,
      mount: `\${${variable}:+--ro-bind "$${variable}" "$path${index}"}`,
    };
  });
  Deno.mkdirSync(`${folder}/empty`, { recursive: true });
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
    before: [`exec 9<${quote(filter)}`, ...masks.map(({ test }) => test)],
    start: [
      quote(program, ...options.flat()),
      ...masks.map(({ mount }) => mount),
      `\${file:+--bind "$file" "$file"} ${quote(...seal)} --seccomp 9 --`,
    ].join(" "),
  };
}
