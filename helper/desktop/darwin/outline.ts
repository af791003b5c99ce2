/** Thin borderless windows that clicks pass through. Numbers are from NSWindow.h. Not yet run on macOS. */
import { classNamed, type Id, pooled, send } from "../../../lib/os/desktop/darwin/objc.ts";
import type { Rect } from "../../geometry.ts";
import { outlineStrips } from "../desktop.ts";
import { cg } from "./frameworks.ts";
import { owned } from "./values.ts";
import { inAppKit } from "./windows.ts";

const BORDERLESS = 0n;
const SCREEN_SAVER_LEVEL = 1000n;
/** On every Space, still under Mission Control, out of the window cycle, and over full screens. */
const BEHAVIOUR = 1n << 0n | 1n << 4n | 1n << 6n | 1n << 8n;

export class Outline {
  #strips: Id[] = [];

  draw(outlines: { bounds: Rect; colour: number }[]): void {
    pooled(() => {
      // A window is released when it is closed.
      for (const strip of this.#strips) send(strip, "close");
      this.#strips = outlines.flatMap(({ bounds, colour }) =>
        outlineStrips(bounds).map((rect) => openStrip(rect, colour))
      );
      send(classNamed("CATransaction"), "flush");
    });
  }
}

function openStrip({ x, y, width, height }: Rect, colour: number): Id {
  const [red, green, blue] = [16, 8, 0].map((shift) => (colour >> shift & 255) / 255);
  using paint = owned(cg.CGColorCreateSRGB(red, green, blue, 1));
  const strip = send(classNamed("NSWindow"), "new");
  send(strip, "setStyleMask:", BORDERLESS);
  send(strip, "setLevel:", SCREEN_SAVER_LEVEL);
  send(strip, "setCollectionBehavior:", BEHAVIOUR);
  send(strip, "setIgnoresMouseEvents:", true);
  send(strip, "setHasShadow:", false);
  send(strip, "setBackgroundColor:", send(classNamed("NSColor"), "colorWithCGColor:", paint.ref));
  send(strip, "setContentSize:", Float64Array.of(width, height));
  send(strip, "setFrameOrigin:", inAppKit({ x, y: y + height }));
  send(strip, "orderFrontRegardless");
  return strip;
}
