/** pond-app from start to exit. */
import { fstatSync } from "node:fs";
import { Socket } from "node:net";
import { openToolkit } from "../platform/desktop/open_toolkit.ts";
import { Relay } from "./relay.ts";
import { openWebview } from "./webview.ts";

const DAEMON_DESCRIPTOR = 3;

/** Shows `page` until the window or the daemon's socket closes, and returns the exit code. */
export async function runWindow(page: URL): Promise<number> {
  if (!inheritedSocket()) {
    console.error("pond-app is started by Pond itself. Run `pond` to open the window.");
    return 1;
  }
  try {
    const html = await Deno.readTextFile(page);
    const webview = await openWebview(await openToolkit());
    const daemon = new Socket({ fd: DAEMON_DESCRIPTOR });
    const daemonGone = new Promise((resolve) => {
      for (const event of ["end", "close", "error"]) daemon.on(event, resolve);
    });
    const relay = new Relay(daemon, webview, webview.desktop);
    webview.load(relay.prepare(html), (posted) => relay.receive(posted));
    await Promise.race([webview.closed, daemonGone]);
    webview.desktop.close();
    return 0;
  } catch (error) {
    console.error(error instanceof Error ? error.message : String(error));
    return 1;
  }
}

function inheritedSocket(): boolean {
  try {
    return fstatSync(DAEMON_DESCRIPTOR).isSocket();
  } catch {
    return false;
  }
}
