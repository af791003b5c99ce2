import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { foldersDownTo, isWithin, isWithinAny } from "../../base/paths.ts";
import { seccompFilter } from "../../os/platform/seccomp.ts";
import { joining } from "./namespaces.ts";
import type { Policy } from "./policy.ts";
import { isEtcOf, isInEtc } from "./shared_etc.ts";
import { type Entry, quote, writeWhole } from "./shell.ts";

const NOW_A_LINK =
  "Pond: a file that the sandbox protects has become a link, so this command did not run. Ask the owner to restart the agent.";

/** Namespaces with an empty root, into which only the grants are mounted. */
export function bubblewrapEntry(program: string, policy: Policy, folder: string): Entry {
  const { room, fixed = [] } = policy;
  const filter = writeWhole(
    `${folder}/seccomp.bpf`,
    seccompFilter(Deno.build.arch, { inRoom: Boolean(room) }),
  );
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
  // No mount point may be made in the room's /tmp, where a command could put a link in its way.
  const inTemp = !room ? [] : [...policy.hidden, ...policy.read, ...policy.links.flat()]
    .filter((path) => isWithin(dirname(path), "/tmp")).map((path) => foldersDownTo(path)[2]);
  const hidden = [...new Set([...inTemp, ...policy.hidden])];
  const bind = (path: string) => ["--bind", path, path];
  // A mount point cannot be renamed, even when covered, and covered it does not split the folder.
  const pinned = new Set(
    fixed.flatMap(({ path }) => foldersDownTo(dirname(path)))
      .filter((path) => isWithinAny(dirname(path), policy.write)),
  );
  const etc = room?.etc && isEtcOf(room.etc, policy) ? room.etc : null;
  const isOwnMount = (path: string) => !etc || !isInEtc(path);
  const options = [
    room ? [] : ["--unshare-all", "--new-session", "--die-with-parent"],
    ["--unshare-user", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"],
    room ? ["--bind", room.temp, "/tmp"] : ["--tmpfs", "/tmp"],
    ...hidden.map((path) => ["--tmpfs", path]),
    // A toolchain may be uninstalled while a skill is active.
    ...policy.read.filter(isOwnMount).map((path) => ["--ro-bind-try", path, path]),
    ...[...pinned].map((path) => ["--bind-try", path, path]),
    ...policy.write.map(bind),
    ...fixed.map(({ path, from = path }) => ["--ro-bind-try", from, path]),
    room ? ["--ro-bind", room.socket, room.socket] : [],
    // Late, since bubblewrap reads the whole table of mounts for each new one.
    etc ? ["--ro-bind", etc.place, "/etc"] : [],
    ...policy.links.filter(([path]) => isOwnMount(path)).map((
      [path, target],
    ) => ["--symlink", target, path]),
  ];
  const seal = [...hidden, "/"].flatMap((path) => ["--remount-ro", path]);
  return {
    before: [
      `exec 9<${quote(filter)}`,
      ...masks.map(({ test }) => test),
      // Mounting a link would show what it leads to.
      ...[...pinned, ...fixed.map(({ path }) => path)].map((path) =>
        `[ -L ${quote(path)} ] && echo ${quote(NOW_A_LINK)} >&2 && exit 126`
      ),
      ...fixed.filter(({ isReserved }) => isReserved).map(({ path }) =>
        `[ -e ${quote(path)} ] || /bin/mkdir -p ${quote(path)} || exit 126`
      ),
    ],
    start: [
      quote(...(room ? joining(room.holder!, "all") : []), program, ...options.flat()),
      ...masks.map(({ mount }) => mount),
      `\${file:+--bind "$file" "$file"} ${quote(...seal)} --seccomp 9 --`,
    ].join(" "),
  };
}
