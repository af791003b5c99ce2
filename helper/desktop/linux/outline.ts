import type { Rect } from "../../geometry.ts";
import { outlineStrips } from "../desktop.ts";
import type { X } from "./xlib.ts";

const CW_OVERRIDE_REDIRECT = 1n << 9n;
/** In `XSetWindowAttributes`. */
const ATTRIBUTES = { overrideRedirect: 88, size: 112 };
const SHAPE_INPUT = 2;

/** Thin windows that the window manager leaves alone and that clicks pass through. */
export class Outline {
  #strips: bigint[] = [];

  constructor(private x: X) {}

  draw(outlines: { bounds: Rect; colour: number }[]): void {
    const { lib, display, root } = this.x;
    for (const strip of this.#strips) lib.XDestroyWindow(display, strip);
    const attributes = new Uint8Array(ATTRIBUTES.size);
    attributes[ATTRIBUTES.overrideRedirect] = 1;
    this.#strips = outlines.flatMap(({ bounds, colour }) =>
      outlineStrips(bounds).map(({ x, y, width, height }) => {
        const place = [x, y, width, height] as const;
        const strip = lib.XCreateSimpleWindow(
          display,
          BigInt(root),
          ...place,
          0,
          0n,
          BigInt(colour),
        );
        lib.XChangeWindowAttributes(display, strip, CW_OVERRIDE_REDIRECT, attributes);
        lib.XShapeCombineRectangles(display, strip, SHAPE_INPUT, 0, 0, null, 0, 0, 0);
        lib.XMapRaised(display, strip);
        return strip;
      })
    );
    this.x.sync();
  }
}
