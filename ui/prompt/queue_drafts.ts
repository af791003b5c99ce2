/** The prompts that are being written for agents' queues. */
import { signal } from "@preact/signals";
import { Composer, type Written } from "./composer.ts";

export const BLANK: Written = { prompt: "", attachments: [] };

/** By the agent's id. */
export const queueDrafts = signal<Record<string, Written>>({});

const composers = new Map<string, Composer>();

export function composerFor(id: string): Composer {
  const read = () => queueDrafts.value[id] ?? BLANK;
  const edit = (change: Partial<Written>) =>
    queueDrafts.value = { ...queueDrafts.value, [id]: { ...read(), ...change } };
  if (!composers.has(id)) composers.set(id, new Composer(read, edit));
  return composers.get(id)!;
}
