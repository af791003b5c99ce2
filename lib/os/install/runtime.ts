/** How Deno runs each executable, as a bundle or compiled. */
import { type Executable, PERMISSIONS } from "./permissions.ts";

const V8_FLAGS: Partial<Record<Executable, string[]>> = {
  // The daemon's garbage is short-lived, and a small young generation saves it about 25 MB.
  // The others have V8 collect the old one sooner and give back its pages, which saves 12 MB more.
  "pond-ptyd": ["--max-semi-space-size=1", "--optimize-for-size", "--no-memory-pool"],
};

/** Each makes the `deno` command load code, open a port or hand over its permission checks. */
export const UNSAFE_VARIABLES = [
  "NODE_OPTIONS",
  "NODE_PATH",
  "NODE_CHANNEL_FD",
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

/** For both `deno run` and `deno compile`. */
export function denoFlags(name: Executable): string[] {
  const v8 = V8_FLAGS[name];
  return [
    "--no-config",
    "--no-lock",
    "--no-prompt",
    "--no-remote",
    "--no-npm",
    ...(v8 ? [`--v8-flags=${v8.join(",")}`] : []),
    ...PERMISSIONS[name],
  ];
}
