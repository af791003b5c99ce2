import type { ElementHandle, Frame } from "puppeteer-core";
import { deadline } from "../../../base/async/deadline.ts";
import { visible } from "../../../base/text/visible.ts";
import type { ActionOf } from "../actions.ts";
import type { BrowserResult } from "../api.ts";
import { MAX_FRAMES, MAX_PART_LENGTH, MAX_SNAPSHOT_LENGTH, SETTLE_MS } from "../limits.ts";
import { refusal } from "../refusals.ts";
import type { Probe } from "./probe.ts";

const FRAME_LINE = /^( *)iframe .*\[(e\d+)\]$/;

/** The page, or one element of it, with its frames in place. */
export async function snapshot(
  probe: Probe,
  { ref, part = 1 }: ActionOf<"snapshot">,
): Promise<BrowserResult> {
  const { session } = probe;
  let room = MAX_SNAPSHOT_LENGTH;
  let frames = 0;
  let isCut = false;

  async function linesOf(frame: Frame, root: ElementHandle | null): Promise<string[]> {
    // A frame that answers late may still use its numbers, so all that it could use are set aside.
    const first = session.nextRef;
    const setAside = session.nextRef += room;
    const outline = await probe.call(frame, "outline", root, first, room);
    if (session.nextRef === setAside) session.nextRef = outline.nextRef;
    room = Math.max(0, room - outline.text.length);
    isCut ||= outline.isCut;
    const lines: string[][] = [];
    for (const line of outline.text.split("\n")) {
      const [, indent, holder] = FRAME_LINE.exec(line) ?? [];
      const inner = holder ? await linesInside(frame, holder) : [];
      lines.push([line], inner.filter(Boolean).map((one) => `${indent} ${one}`));
    }
    return lines.flat();
  }

  async function linesInside(parent: Frame, holder: string): Promise<string[]> {
    const frame = await (await probe.elementIn(parent, holder))?.contentFrame();
    if (!frame || !probe.frames.includes(frame)) return [];
    if (++frames < MAX_FRAMES) {
      const patience = SETTLE_MS * (1 + frame.childFrames().length);
      const lines = await deadline(linesOf(frame, null), patience, () => new Error())
        .catch(() => null);
      if (lines) return lines;
    }
    isCut = true;
    return [];
  }

  const root = ref ? await probe.element(ref) : null;
  const lines = await linesOf(root?.frame ?? probe.tab.page.mainFrame(), root);
  const parts = inNeeds(visible(lines.join("\n")));
  if (part > parts.length) throw refusal("browser-no-part");
  const notes = [
    parts.length > 1 && `Part ${part} of ${parts.length}.`,
    isCut && "Some of the page is left out: it is too long, or a frame did not answer.",
    !parts[0] && "The page shows nothing.",
  ];
  return { note: notes.filter(Boolean).join(" "), page: parts[part - 1] };
}

/** Cuts at the end of a line where there is one. */
function inNeeds(text: string): string[] {
  const parts: string[] = [];
  while (text.length > MAX_PART_LENGTH) {
    const end = text.lastIndexOf("\n", MAX_PART_LENGTH - 1) + 1 || MAX_PART_LENGTH;
    parts.push(text.slice(0, end).trimEnd().toWellFormed());
    text = text.slice(end);
  }
  return [...parts, text.toWellFormed()];
}
