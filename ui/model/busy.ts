/** The slow step that each agent has under way. */
import { signal } from "@preact/signals";
import { dismissFailures, note } from "./toasts.ts";

/** By agent, a word such as "Pushing…". */
export const busy = signal<Readonly<Record<string, string | undefined>>>({});

/** Runs `step` unless the agent has another under way. Resolves to whether it ran. */
export async function whileBusy(
  id: string,
  word: string,
  step: () => Promise<unknown>,
): Promise<boolean> {
  if (busy.value[id]) {
    note("This agent has another step under way. Try again when it is done.");
    return false;
  }
  dismissFailures();
  busy.value = { ...busy.value, [id]: word };
  try {
    await step();
    return true;
  } finally {
    busy.value = { ...busy.value, [id]: undefined };
  }
}
