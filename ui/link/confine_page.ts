import { post } from "./host.ts";

const ACTIVITY_MS = 200;

/** Cancels every way for the user to take the webview off Pond's page by accident. */
export function confinePage(): void {
  const cancel = (event: Event) => event.preventDefault();
  for (const type of ["contextmenu", "dragstart", "dragover", "drop", "submit"]) {
    addEventListener(type, cancel, true);
  }
  for (const type of ["click", "auxclick"]) {
    addEventListener(type, (event) => {
      if (event.target instanceof Element && event.target.closest("a")) cancel(event);
    }, true);
  }

  let reported = 0;
  for (const type of ["keydown", "pointermove", "wheel"]) {
    addEventListener(type, () => {
      if (performance.now() - reported < ACTIVITY_MS) return;
      reported = performance.now();
      post({ type: "active" });
    }, { capture: true, passive: true });
  }
}
