import { isRefusal, refusal } from "../../lib/features/computer/refusals.ts";
import type { Window } from "../desktop/desktop.ts";
import {
  contains,
  fromImage,
  intersection,
  overlap,
  type Point,
  type Rect,
  union,
} from "../geometry.ts";
import { picture, SCREENSHOT, type Subject, ZOOM } from "../image/picture.ts";
import type { View } from "../session.ts";
import { admit, type Call, needGrant, type Tool, windowById } from "./call.ts";

const NOT_ANSWERING = " An app did not answer in time, so some of it is grey. Try again.";

export const screenshot: Tool<"screenshot"> = async (call, args) => {
  const { computer: { desktop, bursts }, session } = call;
  needGrant(call);
  const window = args.window === undefined ? undefined : windowById(call, args.window);
  if (window) admit(call, window);
  const windows = pictured(call, window);
  // A menu may hang over the edge of its window.
  const area = window
    ? windows.filter(({ isPopup }) => isPopup).map(({ bounds }) => bounds).reduce(
      union,
      window.bounds,
    )
    : desktop.displays()[(args.display ?? 1) - 1]?.bounds;
  if (!area) throw refusal("computer-no-such-display");
  bursts.busy(session, area);
  const { png, note, image } = await take(call, { windows, area, limit: SCREENSHOT });
  session.view = { image, area, window };
  return { text: `${image.width} by ${image.height} pixels.${note}`, png };
};

export const zoom: Tool<"zoom"> = async (call, region) => {
  const { image, area: whole, window } = currentView(call);
  const part = intersection(region, { x: 0, y: 0, ...image });
  if (!part) throw refusal("computer-outside");
  const size = fromImage({ x: part.width, y: part.height }, image, { ...whole, x: 0, y: 0 });
  const area: Rect = { ...fromImage(part, image, whole), width: size.x, height: size.y };
  call.computer.bursts.busy(call.session, whole);
  const { png, note } = await take(call, { windows: pictured(call, window), area, limit: ZOOM });
  return { text: `Points are still those of the last screenshot.${note}`, png };
};

/** A terminal inside an app is left out, and so is a window that cannot say whether it has one. */
async function take({ computer: { desktop }, signal }: Call, subject: Subject) {
  const notes = new Set<string>();
  async function hide(window: Window): Promise<Rect[]> {
    try {
      const terminals = await desktop.find(window, "terminal");
      if (terminals.length > 0) notes.add(" A terminal is left grey.");
      return await Promise.all(terminals.map(async (one) => await one.bounds() ?? window.bounds));
    } catch (error) {
      if (!isRefusal(error, "computer-unresponsive", "computer-too-large")) throw error;
      notes.add(NOT_ANSWERING);
      return [window.bounds];
    }
  }
  const { png, isPartial, ...image } = await picture(desktop, { ...subject, hide });
  signal.throwIfAborted();
  if (isPartial) notes.add(NOT_ANSWERING);
  return { png, image, note: [...notes].join("") };
}

/** Where a pixel of the last screenshot is now, and the window that a new one would show there. */
export function locatePixel(call: Call, pixel: Point): { window: Window; point: Point } {
  const view = currentView(call);
  const point = fromImage({ x: pixel.x + 0.5, y: pixel.y + 0.5 }, view.image, view.area);
  const window = pictured(call, view.window).find(({ bounds }) => contains(bounds, point));
  if (!window || !contains(view.area, point)) throw refusal("computer-outside");
  return { window, point };
}

function currentView(call: Call): View {
  needGrant(call);
  const { view } = call.session;
  if (!view) throw refusal("computer-no-view");
  if (!view.window) return view;
  const window = windowById(call, view.window.id);
  const x = view.area.x + window.bounds.x - view.window.bounds.x;
  const y = view.area.y + window.bounds.y - view.window.bounds.y;
  return { ...view, window, area: { ...view.area, x, y } };
}

/** From the front: every granted window, or one window and the menus that are open over it. */
function pictured({ computer, session }: Call, only?: Window): Window[] {
  return computer.desktop.windows().filter((window) =>
    session.sees(window) && (!only || window.id === only.id ||
      (window.isPopup && window.pid === only.pid && overlap(window.bounds, only.bounds) > 0))
  );
}
