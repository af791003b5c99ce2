/** pond-app from start to exit. */
import { delay } from "../../base/async/deadline.ts";
import { passOnLinks } from "../../os/desktop/app_events.ts";
import { openToolkit, preloadToolkit } from "../../os/desktop/open_toolkit.ts";
import { findHome } from "../../os/home.ts";
import { inheritedSocket } from "../../os/process/inherited_socket.ts";
import { Relay } from "./relay.ts";
import { openWebview } from "./webview.ts";

/** A page that dies more often than this is not loaded again. */
const MAX_CRASHES = 3;
const CRASH_SPAN_MS = 60_000;
const SUCCESSOR_POLL_MS = 250;

/** Shows `page` until the window is closed or its daemon stops, and returns the exit code. */
export async function runWindow(page: URL, frameAsJson = "null"): Promise<number> {
  const { loaded } = await preloadToolkit();
  const daemon = inheritedSocket();
  if (!daemon) {
    console.error("pond-app is started by Pond itself. Run `pond` to open the window.");
    return 1;
  }
  try {
    const daemonGone = new Promise((resolve) => {
      for (const event of ["end", "close", "error"]) daemon.on(event, resolve);
    });
    const ownDaemon = daemonMark();
    const html = await Deno.readTextFile(page);
    await loaded;
    const webview = await openWebview(await openToolkit(), JSON.parse(frameAsJson));
    await passOnLinks();
    const relay = new Relay(daemon, webview, webview.desktop);
    const load = () => webview.load(relay.prepare(html), (posted) => relay.receive(posted));
    load();

    const keepLoaded = async () => {
      for (let crashes: number[] = []; crashes.length <= MAX_CRASHES;) {
        if (crashes.length > 0) load();
        await webview.nextCrash();
        const now = performance.now();
        crashes = [...crashes.filter((at) => now - at < CRASH_SPAN_MS), now];
      }
      throw new Error("The window's page keeps stopping.");
    };
    const outliveDaemon = async () => {
      await daemonGone;
      if (relay.hasHadFarewell || ownDaemon === null) return;
      relay.reportLoss();
      // The next daemon has a window of its own.
      while ([ownDaemon, null].includes(daemonMark())) await delay(SUCCESSOR_POLL_MS);
    };
    await Promise.race([webview.closed, keepLoaded(), outliveDaemon()]);
    webview.desktop.close();
    return 0;
  } catch (error) {
    console.error(error instanceof Error ? error.message : String(error));
    return 1;
  }
}

/** Tells one daemon from the next by the file of its socket. Null if there is none. */
function daemonMark(): string | null {
  try {
    const { ino, mtime } = Deno.statSync(findHome(Deno.env.toObject()).socket);
    return `${ino} ${mtime?.getTime()}`;
  } catch {
    return null;
  }
}
