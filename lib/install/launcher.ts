import { LIBRARY } from "./layout.ts";
import { type Executable, PERMISSIONS } from "./permissions.ts";

/** Each of these makes Deno load code, open a port or hand over its permission checks. */
const UNSAFE_VARIABLES = [
  "NODE_OPTIONS",
  "NODE_PATH",
  "NODE_CHANNEL_FD",
  "NAPI_RS_NATIVE_LIBRARY_PATH",
  "NAPI_RS_FORCE_WASI",
  "DENO_V8_FLAGS",
  "DENO_COMPAT",
  "DENO_CONDITIONS",
  "DENO_CONNECTED",
  "DENO_COVERAGE_DIR",
  "DENO_AUDIT_PERMISSIONS",
  "DENO_PERMISSION_BROKER_PATH",
  "DENO_UNSTABLE_CONTROL_SOCK",
  "DENO_UNSTABLE_CRON_SOCK",
  "OTEL_DENO",
];

/** The shell script in bin/ that runs an executable's bundle under its row of the table. */
export function launcher(name: Executable): string {
  const flags = [
    "--no-config",
    "--no-lock",
    "--no-prompt",
    "--no-remote",
    "--node-modules-dir=manual",
  ];
  // The daemon's garbage is short-lived, and a small young generation saves it about 25 MB.
  if (name === "pond-ptyd") flags.push("--v8-flags=--max-semi-space-size=1");
  return [
    "#!/bin/sh",
    "self=$0",
    '[ -L "$self" ] && self=$(readlink -f "$self")',
    "case $self in */*) ;; *) self=./$self ;; esac",
    `library=\${self%/*}/../${LIBRARY}`,
    `unset ${UNSAFE_VARIABLES.join(" ")}`,
    // With no cache folder, there is no compiled code on disk that an agent could replace.
    "export DENO_DIR=/dev/null DENO_NO_UPDATE_CHECK=1",
    // A core dump would put terminal output or the screen on disk.
    ...(["pond-app", "pond-computer"].includes(name) ? ["ulimit -c 0"] : []),
    `exec "$library/deno" run ${
      [...flags, ...PERMISSIONS[name]].join(" ")
    } "$library/${name}.js" "$@"`,
    "",
  ].join("\n");
}
