import { LIBRARY } from "./layout.ts";
import type { Executable } from "./permissions.ts";
import { denoFlags, UNSAFE_VARIABLES } from "./runtime.ts";

/** The shell script in bin/ that runs an executable's bundle under its row of the table. */
export function launcher(name: Executable): string {
  return [
    "#!/bin/sh",
    "self=$0",
    // Deno takes ".." out of a path without following a link to bin/.
    '[ -L "$self" ] || [ -L "${self%/*}" ] && self=$(readlink -f "$self")',
    "case $self in */*) ;; *) self=./$self ;; esac",
    `library=\${self%/*}/../${LIBRARY}`,
    `unset ${UNSAFE_VARIABLES.join(" ")}`,
    // With no cache folder, there is no compiled code on disk that an agent could replace.
    // On a terminal Deno would log each cache that it cannot open, and erase the cursor's
    // line for a progress bar.
    "export DENO_DIR=/dev/null DENO_LOG=error,deno::cache=off DENO_NO_UPDATE_CHECK=1",
    `exec "$library/deno" run ${denoFlags(name).join(" ")} "$library/${name}.js" "$@"`,
    "",
  ].join("\n");
}
