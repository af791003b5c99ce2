/**
 * What the system asks of Pond as an app. On Linux the desktop entries run `pond` itself. macOS
 * starts Pond.app's executable, which is pond-app, and sends it a link as an Apple event.
 */

const isMac = Deno.build.os === "darwin";
const LAUNCHD = 1;

/** If the system started this process and the daemon did not, hands over to `pond` and exits. */
export async function serveAsAppEntry(pond: string): Promise<void> {
  if (isMac && Deno.ppid === LAUNCHD) (await import("./darwin/app_entry.ts")).runAppEntry(pond);
}

/** In the window, once it is open. */
export async function passOnLinks(): Promise<void> {
  if (isMac) (await import("./darwin/links.ts")).passLinksToNewEntry();
}
