import { signal } from "@preact/signals";
import { isTooOld, sentence, wasDeclined } from "../link/daemon.ts";

const NOTE_MS = 2500;
const MAX_TOASTS = 3;

interface Toast {
  text: string;
  /** A failure stays until it is dismissed, another step starts, or another page is shown. */
  failure: boolean;
}

export const toasts = signal<readonly Toast[]>([]);

export function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

export function dismissFailures(): void {
  toasts.value = toasts.peek().filter(({ failure }) => !failure);
}

function add(toast: Toast): void {
  const others = toasts.value.filter(({ text }) => text !== toast.text);
  toasts.value = [...others, toast].slice(-MAX_TOASTS);
}

export function note(text: string): void {
  const toast = { text, failure: false };
  add(toast);
  setTimeout(() => dismiss(toast), NOTE_MS);
}

export function warn(text: string): void {
  add({ text, failure: true });
}

/** For work that the user did not ask for, which an older daemon may be unable to do. */
export function attemptUnasked(work: Promise<unknown>): void {
  attempt(work.catch((error) => isTooOld(error) || Promise.reject(error)));
}

/** Shows the failure of `work`, if it fails. Resolves to whether it succeeded. */
export function attempt(work: Promise<unknown>): Promise<boolean> {
  return work.then(() => true, (error) => {
    if (!wasDeclined(error)) warn(sentence(error));
    return false;
  });
}
