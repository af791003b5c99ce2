import type { Rest } from "../desktop.ts";
import type { Loop } from "./native.ts";

/** In case a call into GTK leaves work waiting and wakes nothing. */
const LONGEST_MS = 1000;
/** A `GPollFD` is two of these: the descriptor, then what is wanted and what happened. */
const WORDS = 2;

/** Waits on another thread for what GLib's own loop would: its descriptors and its next timer. */
export function glibRest(native: Loop): Rest {
  const context = native.g_main_context_default();
  // Other threads wake the loop only while it has an owner.
  native.g_main_context_acquire(context);
  const [priority, timeout] = [new Int32Array(1), new Int32Array(1)];
  let descriptors = new Int32Array(0);
  const query = () =>
    native.g_main_context_query(
      context,
      priority[0],
      timeout,
      descriptors,
      descriptors.length / WORDS,
    );
  return {
    async take() {
      native.g_main_context_prepare(context, priority);
      let count;
      while ((count = query()) * WORDS > descriptors.length) {
        descriptors = new Int32Array(count * WORDS);
      }
      // Wayland's source needs each preparation followed by a check.
      const isReady = native.g_main_context_check(
        context,
        priority[0],
        descriptors,
        count,
      );
      const ms = isReady ? 0 : timeout[0] < 0 ? LONGEST_MS : Math.min(timeout[0], LONGEST_MS);
      await native.g_poll(descriptors, count, ms);
    },
    cutShort: () => native.g_main_context_wakeup(context),
  };
}
