import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call, sentence } from "../link/daemon.ts";
import { windowVisible } from "../model/appearance.ts";
import { drawPicture } from "../parts/draw_picture.ts";
import type { Outcome } from "../parts/use_request.ts";

/** A browser that has just gone answers at once, until the state says that it has no tabs. */
const REST_MS = 100;

export interface PageSize {
  width: number;
  height: number;
}

/**
 * Keeps the agent's page drawn on `canvas` while the window is visible, and gives the page's size.
 * It asks for a frame only once the last is on the screen. A new `tries` starts again.
 */
export function useFrames(
  id: string,
  canvas: RefObject<HTMLCanvasElement | null>,
  tries: number,
): Outcome<PageSize> {
  const [outcome, setOutcome] = useState<Outcome<PageSize>>({});
  useEffect(() => {
    let isWatching = windowVisible.value;
    const watch = async () => {
      for (let after = 0; isWatching;) {
        const frame = await call("browser.frame", { id, after });
        if (!frame || !isWatching || !canvas.current) {
          await new Promise((resolve) => setTimeout(resolve, REST_MS));
          continue;
        }
        const { serial, data, width, height } = frame;
        after = serial;
        await drawPicture(canvas.current, data);
        setOutcome((last) =>
          last.value?.width === width && last.value.height === height
            ? last
            : { value: { width, height } }
        );
        await new Promise(requestAnimationFrame);
      }
    };
    watch().catch((error) => isWatching && setOutcome({ failure: sentence(error) }));
    return () => void (isWatching = false);
  }, [id, tries, windowVisible.value]);
  return outcome;
}
