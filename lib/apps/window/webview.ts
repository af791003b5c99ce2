/** The system webview, through webview-napi. Nothing else imports that package. */
import type { Desktop, Frame, Toolkit } from "../../os/desktop/desktop.ts";
import { builtin } from "../../os/platform/builtin.ts";
import { drawIcon, ICON_SIZE } from "./icon.ts";
import type { View } from "./relay.ts";
import { timedRest } from "./timed_rest.ts";

const WIDTH = 1320;
const HEIGHT = 840;
const SMALLEST = { width: 720, height: 440 };

interface Webview extends View {
  desktop: Desktop;
  load(html: string, onMessage: (posted: string) => void): void;
  /** Resolves when the user closes the window. */
  closed: Promise<void>;
  /** Resolves when the page's process next dies. */
  nextCrash(): Promise<void>;
}

export async function openWebview(toolkit: Toolkit, frame: Frame | null): Promise<Webview> {
  const { EventLoop, WebViewBuilder, WindowBuilder } = await import("webview-napi");
  const loop = new EventLoop();
  const screen = toolkit.workArea();
  const window = new WindowBuilder()
    .withTitle("Pond")
    .withInnerSize(
      Math.round(
        frame?.width ? Math.min(frame.width, screen.width) : Math.min(WIDTH, screen.width * 0.94),
      ),
      Math.round(
        frame?.height
          ? Math.min(frame.height, screen.height)
          : Math.min(HEIGHT, screen.height * 0.9),
      ),
    )
    .withMaximized(frame?.isMaximized ?? false)
    .withWindowIcon(ICON_SIZE, ICON_SIZE, builtin("node:buffer").Buffer.from(drawIcon()))
    .build(loop);

  let hasLoaded = false;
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

  let onCrash = () => {};
  const dismissed = Promise.withResolvers<void>();
  const desktop = toolkit.adopt({
    gtkWidget: () => view.gtkWidget(),
    smallest: SMALLEST,
    crashed: () => onCrash(),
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
    closed: Promise.race([pumpUntilClosed(), dismissed.promise]),
    nextCrash: () => new Promise((resolve) => onCrash = resolve),
    load(html, onMessage) {
      receive = onMessage;
      view.loadHtml(html);
      // A page that is loaded again must not bring the window forward.
      if (!hasLoaded) view.focus();
      hasLoaded = true;
      rest.cutShort();
    },
    evaluate(script) {
      view.evaluateScript(script);
      rest.cutShort();
    },
    setTitle: (title) => window.setTitle(title),
    isMaximized: () => window.isMaximized(),
    close: dismissed.resolve,
    raise: () => toolkit.raise(),
  };
}
