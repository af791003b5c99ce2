import { spawn } from "node:child_process";
import { once } from "node:events";
import { deadline } from "../../../base/async/deadline.ts";
import { executable } from "../../../os/install/layout.ts";
import { type Environment, system } from "../../../os/platform/system.ts";
import { pondEnvironment } from "../../../os/process/environment.ts";
import type { DaemonStatus } from "../../../protocol/daemon_status.ts";
import { fail, type Finding, ok, REINSTALL, warn } from "../finding.ts";
import { inScratchFolder } from "../scratch.ts";

const OPEN_TIMEOUT_MS = 30_000;
const MAX_ERROR_LENGTH = 16 * 1024;

/** What pond-app and its libraries print is only matched. */
const CAUSES: [RegExp, Finding][] = [
  [
    /needs WebKitGTK/,
    fail(
      "WebKitGTK 4.1 is missing.",
      "Install libwebkit2gtk-4.1-0 (Debian, Ubuntu), webkit2gtk4.1 (Fedora) or webkit2gtk-4.1 (Arch).",
    ),
  ],
  [
    /cannot reach a display/,
    fail("The display does not answer.", "Run Pond from a terminal on your desktop."),
  ],
];

/** Opens a window that is joined to no daemon, and closes it once its page has spoken. */
export function checkWebview(
  { root, env }: { root: string; env: Environment },
  daemon: DaemonStatus | undefined,
): Finding | Promise<Finding> {
  if (daemon?.window) return ok("The window is open.");
  if (!system.hasDisplay(env)) {
    return warn(
      "There is no display here, so only the command line works.",
      "To check the window, run `pond doctor` on a desktop.",
    );
  }
  return inScratchFolder(async (folder) => {
    const app = spawn(executable(root, "pond-app"), {
      cwd: "/",
      env: pondEnvironment(env, folder),
      stdio: ["ignore", "ignore", "pipe", "pipe"],
    });
    const ended = once(app, "close").then(() => false, () => false);
    if (app.pid === undefined) return fail("pond-app does not start.", REINSTALL);
    let errors = "";
    app.stderr!.on("data", (chunk) => errors = (errors + chunk).slice(-MAX_ERROR_LENGTH));
    const spoke = once(app.stdio[3]!, "data").then(() => true, () => false);
    const isUp = await deadline(Promise.race([spoke, ended]), OPEN_TIMEOUT_MS, () => new Error())
      .catch(() => false);
    app.kill("SIGKILL");
    if (isUp) return ok("A window opens and runs Pond's page.");
    return CAUSES.find(([pattern]) => pattern.test(errors))?.[1] ?? fail(
      "The window does not run Pond's page.",
      `On Linux, try with WEBKIT_DISABLE_DMABUF_RENDERER=1 set. Otherwise: ${REINSTALL}`,
    );
  });
}
