/** The system webview, through webview-napi. Nothing else imports that package. */
import { Buffer } from "node:buffer";
import type { Desktop, Toolkit } from "../../os/desktop/desktop.ts";
import { drawIcon, ICON_SIZE } from "./icon.ts";
import type { View } from "./relay.ts";
import { timedRest } from "./timed_rest.ts";

const WIDTH = 1320;
const HEIGHT = 840;
const SMALLEST = { width: 720, height: 440 };

interface Webview extends View {
  desktop: Desktop;
  load(html: string, onMessage: (posted: string) => void): void;
  /** Resolves when the user closes the window, and rejects if the page's process dies. */
  closed: Promise<void>;
}

export async function openWebview(toolkit: Toolkit): Promise<Webview> {
  const { EventLoop, WebViewBuilder, WindowBuilder } = await import("webview-napi");
  const loop = new EventLoop();
  const screen = toolkit.workArea();
  const window = new WindowBuilder()
    .withTitle("Pond")
    .withInnerSize(
      Math.min(WIDTH, Math.round(screen.width * 0.94)),
      Math.min(HEIGHT, Math.round(screen.height * 0.9)),
    )
    .withWindowIcon(ICON_SIZE, ICON_SIZE, Buffer.from(drawIcon()))
    .build(loop);

  let receive = (_posted: string) => {};
  const view = new WebViewBuilder()
    .withDevtools(false)
    .withIncognito(true)
    .withClipboard(false)
    .withHotkeysZoom(false)
    .withBackForwardNavigationGestures(false)
    .withIpcHandler((error, posted) => {
      rest.cutShort();
      if (!error) receive(posted);
    })
    .buildOnWindow(window, "pond");

  const crash = Promise.withResolvers<void>();
  const desktop = toolkit.adopt({
    gtkWidget: () => view.gtkWidget(),
    smallest: SMALLEST,
    crashed: () => crash.reject(new Error("The window's page stopped unexpectedly.")),
  });
  const rest = toolkit.rest ?? timedRest(() => window.isFocused());
  async function pumpUntilClosed(): Promise<void> {
    for (let wasQuiet = false;; await rest.take()) {
      const isQuiet = toolkit.drain() === "quiet";
      // The loop's turn costs far more than asking the toolkit, so it is left out while all is
      // quiet. It handles events too, and tells of a close among them only in its next turn.
      if (!(isQuiet && wasQuiet) && !loop.runIteration()) return;
      wasQuiet = isQuiet;
    }
  }

  return {
    desktop,
    closed: Promise.race([pumpUntilClosed(), crash.promise]),
    load(html, onMessage) {
      receive = onMessage;
      view.loadHtml(html);
      view.focus();
      rest.cutShort();
    },
    evaluate(script) {
      view.evaluateScript(script);
      rest.cutShort();
    },
    setTitle: (title) => window.setTitle(title),
    raise: () => toolkit.raise(),
  };
}
