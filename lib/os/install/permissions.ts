/**
 * The Deno permission flags of each executable. Every way of starting one reads this table.
 *
 * A unix socket needs the net permission, so `pond` and `pond-ptyd` revoke it once theirs is open.
 * `pond` needs FFI only to disarm the inspector and to find a few functions of libc, and then
 * revokes it.
 */
export const PERMISSIONS = {
  "pond": [
    "--allow-read",
    "--allow-write",
    "--allow-env",
    "--allow-run",
    "--allow-net",
    "--allow-ffi",
    "--allow-sys=uid,osRelease",
  ],
  "pond-ptyd": [
    "--allow-read",
    "--allow-write",
    "--allow-env",
    "--allow-run",
    "--allow-net",
    "--allow-ffi",
    "--allow-sys",
  ],
  "pond-app": ["--allow-read", "--allow-env", "--allow-ffi", "--allow-sys"],
  // Write and net are revoked once its socket is open.
  "pond-computer": [
    "--allow-read",
    "--allow-write",
    "--allow-env",
    "--allow-net",
    "--allow-ffi",
    "--allow-sys",
  ],
  // FFI is revoked once the inspector is shut out, and files once the database is open, unless
  // that is reached by a Unix socket.
  "pond-relay": ["--allow-read", "--allow-write", "--allow-env", "--allow-net", "--allow-ffi"],
} as const satisfies Record<string, readonly string[]>;

export type Executable = keyof typeof PERMISSIONS;
