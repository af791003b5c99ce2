/**
 * The code that Pond runs in a page. It runs in an isolated world, so the page's scripts can
 * neither see nor alter it. Each part is sent as its source text, and so can use nothing from
 * outside its own function but the parts before it.
 */
import { basics } from "./basics.ts";
import { controls } from "./controls.ts";
import { defences } from "./defences.ts";
import { outlines } from "./outline.ts";
import { roles } from "./roles.ts";

export type Kit =
  & ReturnType<typeof basics>
  & ReturnType<typeof roles>
  & ReturnType<typeof outlines>
  & ReturnType<typeof controls>
  & ReturnType<typeof defences>;

/** Gives a document's kit, making it on first use. No element's id can shadow a symbol. */
export const KIT_EXPRESSION = `globalThis[Symbol.for("pond")] ??= [${
  [basics, roles, outlines, controls, defences].join(",")
}].reduce((kit, part) => Object.assign(kit, part(kit)), {})`;
