import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../link/daemon.ts";
import { drawPicture } from "../parts/draw_picture.ts";

/** A driving agent's last frame. The canvas is its only copy, so render it only during the burst. */
export function ScreenPreview({ id, frame }: { id: string; frame: number }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const isFetching = useRef(false);
  const [drawn, setDrawn] = useState(0);

  // One request at a time: frames that come meanwhile are skipped for the newest.
  useEffect(() => {
    if (drawn === frame || isFetching.current) return;
    isFetching.current = true;
    call("computer.frame", { id })
      .then(({ png }) => png && canvas.current ? drawPicture(canvas.current, png) : undefined)
      // The last frame stays until the next one comes.
      .catch(() => {})
      .then(() => {
        isFetching.current = false;
        setDrawn(frame);
      });
  }, [frame, drawn]);

  return <canvas ref={canvas} class="screen-preview" role="img" aria-label="What it last saw" />;
}
