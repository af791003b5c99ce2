/** The actions by which an agent uses a page's controls. */
import type { ElementHandle, Protocol } from "puppeteer-core";
import { deadline, delay } from "../../../base/async/deadline.ts";
import type { ActionOf } from "../actions.ts";
import { parseChord } from "../keys.ts";
import { READY_MS, SETTLE_MS } from "../limits.ts";
import { refusal } from "../refusals.ts";
import { guarded } from "./guarded.ts";
import { pressChord } from "./keyboard.ts";
import type { Point } from "./page/controls.ts";
import type { Probe } from "./probe.ts";
import { sessionOf } from "./puppeteer_internals.ts";

const RETRY_MS = 50;

/** Moves the pointer onto an element, once it is there to be used and has stopped moving. */
async function pointAt(probe: Probe, element: ElementHandle, toUse: boolean): Promise<Point> {
  const holders = await probe.holders(element.frame);
  const aim = async () => {
    let point = await probe.call(element.frame, "aim", element, toUse);
    for (const holder of holders) {
      if (typeof point === "string") break;
      point = await probe.call(holder.frame, "throughFrame", holder, point);
    }
    return point;
  };
  for (const start = Date.now();; await delay(RETRY_MS)) {
    probe.signal.throwIfAborted();
    const isLate = Date.now() - start > READY_MS;
    const point = await aim();
    if (typeof point === "string") {
      if (isLate || point === "stale-ref") throw refusal(`browser-${point}`);
      continue;
    }
    // Chrome routes input to a frame by what it last drew, which may be from before a scroll.
    if (holders.length > 0) await probe.call(probe.tab.page.mainFrame(), "drawn");
    await probe.tab.page.mouse.move(point.x, point.y);
    if (isLate || JSON.stringify(await aim()) === JSON.stringify(point)) return point;
  }
}

export async function hover(probe: Probe, { ref }: ActionOf<"hover">): Promise<void> {
  await pointAt(probe, await probe.element(ref), false);
}

export async function click(probe: Probe, { ref, how }: ActionOf<"click">): Promise<void> {
  const point = await pointAt(probe, await probe.element(ref), true);
  const button = how === "right" ? "right" : "left";
  // The first click of two may put another control under the pointer, so each is judged.
  for (const clickCount of how === "double" ? [1, 2] : [1]) {
    const send = (type: "mousePressed" | "mouseReleased") =>
      probe.tab.devtools.send("Input.dispatchMouseEvent", { type, ...point, button, clickCount });
    await guarded(probe, {
      gesture: { kind: "click" },
      target: () => probe.target(point),
      perform: () => Promise.all([send("mousePressed"), send("mouseReleased")]),
    });
  }
}

export async function keys(probe: Probe, action: Pick<ActionOf<"keys">, "keys">): Promise<void> {
  for (const chord of action.keys.map((text) => parseChord(text)!)) {
    await guarded(probe, {
      gesture: { kind: "key", ...chord },
      target: () => probe.target(),
      perform: () => pressChord(probe.tab.page, chord),
    });
  }
}

export async function type(probe: Probe, { ref, text, submit }: ActionOf<"type">): Promise<void> {
  const element = await probe.element(ref);
  const { page } = probe.tab;
  const perform = async () => {
    const kind = await probe.call(element.frame, "enter", element);
    if (kind === "picked") {
      if (await probe.call(element.frame, "pick", element, text)) return;
      throw refusal("browser-bad-value");
    }
    if (kind !== "line" && kind !== "lines") throw refusal(`browser-${kind}`);
    probe.signal.throwIfAborted();
    // A line break alone would submit a one-line field's form.
    const inserted = kind === "line" ? text.replace(/[\r\n]+/g, " ") : text;
    await (inserted ? page.keyboard.sendCharacter(inserted) : page.keyboard.press("Backspace"));
  };
  await guarded(probe, {
    gesture: { kind: "text" },
    target: () => Promise.resolve(element),
    perform,
  });
  if (submit) await keys(probe, { keys: ["Enter"] });
}

export async function select(probe: Probe, { ref, options }: ActionOf<"select">): Promise<void> {
  const element = await probe.element(ref);
  const labels = await probe.call(element.frame, "optionLabels", element, options);
  if (!labels) throw refusal("browser-no-option");
  await probe.call(element.frame, "reveal", element);
  await guarded(probe, {
    gesture: { kind: "click" },
    target: () => Promise.resolve(element),
    labels,
    perform: () => probe.call(element.frame, "choose", element, labels),
  });
}

export async function scroll(probe: Probe, action: ActionOf<"scroll">): Promise<string> {
  const { ref, right = 0, down = right || ref ? 0 : probe.session.viewport.height * 0.9 } = action;
  const element = ref ? await probe.element(ref) : null;
  const frame = element?.frame ?? probe.tab.page.mainFrame();
  if (element && !right && !down) {
    await probe.call(frame, "reveal", element);
    return "It is in view.";
  }
  const { at, most } = await probe.call(frame, "scroll", element, right, down);
  await probe.call(frame, "drawn");
  return `Now ${at} of ${most} pixels down.`;
}

export async function upload(probe: Probe, { ref, paths }: ActionOf<"upload">): Promise<void> {
  const element = await probe.element(ref);
  const devtools = sessionOf(element.frame);
  const opened = Promise.withResolvers<Protocol.Page.FileChooserOpenedEvent>();
  const none = () => refusal("browser-no-chooser");
  devtools.on("Page.fileChooserOpened", opened.resolve);
  try {
    await devtools.send("Page.setInterceptFileChooserDialog", { enabled: true });
    await click(probe, { action: "click", ref });
    const { backendNodeId, mode } = await deadline(opened.promise, SETTLE_MS, none);
    if (mode === "selectSingle" && paths.length > 1) throw none();
    const files = await probe.session.host.uploads.readable(paths);
    probe.signal.throwIfAborted();
    await probe.tab.settling(() =>
      devtools.send("DOM.setFileInputFiles", { backendNodeId, files })
    );
  } finally {
    devtools.off("Page.fileChooserOpened", opened.resolve);
    devtools.send("Page.setInterceptFileChooserDialog", { enabled: false }).catch(() => {});
  }
}
