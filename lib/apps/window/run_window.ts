/** pond-app from start to exit. */
import { passOnLinks } from "../../os/desktop/app_events.ts";
import { openToolkit } from "../../os/desktop/open_toolkit.ts";
import { inheritedSocket } from "../../os/process/inherited_socket.ts";
import { Relay } from "./relay.ts";
import { openWebview } from "./webview.ts";

/** Shows `page` until the window or the daemon's socket closes, and returns the exit code. */
export async function runWindow(page: URL): Promise<number> {
  const daemon = inheritedSocket();
  if (!daemon) {
    console.error("pond-app is started by Pond itself. Run `pond` to open the window.");
    return 1;
  }
  try {
    const daemonGone = new Promise((resolve) => {
      for (const event of ["end", "close", "error"]) daemon.on(event, resolve);
    });
    const html = await Deno.readTextFile(page);
    const webview = await openWebview(await openToolkit());
    await passOnLinks();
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
