/** The owner's turn in an agent's browser: taking it, the input, and handing it back. */
import { signal } from "@preact/signals";
import type { OwnerInput } from "../../lib/features/browser/actions.ts";
import { MAX_QUEUED_INPUTS, MAX_TEXT_LENGTH } from "../../lib/features/browser/limits.ts";
import { call, codeOf, sentence } from "../link/daemon.ts";
import { readText } from "../link/host.ts";
import { showAgent } from "../model/navigation.ts";
import { attempt, warn } from "../model/toasts.ts";
import { originsAreShown } from "./origins.ts";

/** By agent, the owner's last navigation: still under way, or why it failed. */
export const navigations = signal<
  Readonly<Record<string, "loading" | { failure: string } | undefined>>
>({});

/** The daemon words these for an agent. */
const FAILURES: Record<string, string> = {
  "browser-blocked": "That origin is not granted. Allow it under Origins, then open it again.",
  "browser-unreachable": "Nothing answers at that address. Start its server, then try again.",
  "browser-load-failed": "The page did not load. Check the address, then try again.",
  "browser-missing": "No browser was found. Install Google Chrome or Chromium, then try again.",
  "browser-no-history": "There is no page to go to in that direction.",
};

/** The page in view already shows why input such as this went nowhere. */
const SELF_EVIDENT = ["browser-dialog-open", "browser-no-page", "browser-not-taken-over"];

/** Text that is still being read from the clipboard keeps its place among the keys. */
type Pending = OwnerInput | Promise<OwnerInput | null>;

const queues = new Map<string, { waiting: Pending[]; drained: Promise<void> }>();

export async function takeOver(id: string): Promise<void> {
  if (await attempt(call("browser.takeOver", { id }))) showAgent(id, "browser");
}

export async function handBack(id: string): Promise<void> {
  await queues.get(id)?.drained;
  forgetNavigation(id);
  await attempt(call("browser.handBack", { id }));
}

export function forgetNavigation(id: string): void {
  navigations.value = { ...navigations.value, [id]: undefined };
}

export function paste(id: string, text: string | Promise<string> = readText()): void {
  sendInput(
    id,
    Promise.resolve(text).then((text) => {
      if (text.length <= MAX_TEXT_LENGTH) return text ? { input: "text", text } : null;
      warn(`Paste at most ${MAX_TEXT_LENGTH.toLocaleString("en")} characters into a page at once.`);
      return null;
    }),
  );
}

/** Sends input in order. What comes while some is on its way waits, with moves and scrolls merged. */
export function sendInput(id: string, input: Pending): void {
  const queue = queues.get(id);
  if (!queue) {
    const waiting = [input];
    return void queues.set(id, { waiting, drained: drain(id, waiting) });
  }
  const { waiting } = queue;
  const both = merged(waiting.at(-1), input);
  if (both) waiting[waiting.length - 1] = both;
  else if (waiting.length < MAX_QUEUED_INPUTS) waiting.push(input);
  else warn("The page is not keeping up, so some input was dropped. Wait for it, or reload it.");
}

function merged(last: Pending | undefined, next: Pending): OwnerInput | null {
  if (!last || last instanceof Promise || next instanceof Promise) return null;
  if (last.input === "wheel" && next.input === "wheel") {
    return { ...next, right: last.right + next.right, down: last.down + next.down };
  }
  return isMove(last) && isMove(next) ? next : null;
}

function isMove(input: OwnerInput): boolean {
  return input.input === "mouse" && input.type === "move";
}

async function drain(id: string, waiting: Pending[]): Promise<void> {
  while (waiting.length > 0) {
    const replies: Promise<unknown>[] = [];
    for (const pending of waiting.splice(0)) {
      const input = await pending;
      // A page that is slow to load must not hold up Hand back.
      if (input?.input === "address" || input?.input === "history") navigate(id, input);
      else if (input) replies.push(deliver(id, input));
    }
    await Promise.all(replies);
  }
  queues.delete(id);
}

function deliver(id: string, input: OwnerInput): Promise<unknown> {
  return call("browser.input", { id, input }).catch((error) => {
    if (!isMove(input) && !SELF_EVIDENT.includes(codeOf(error))) warn(sentence(error));
  });
}

async function navigate(id: string, input: OwnerInput): Promise<void> {
  navigations.value = { ...navigations.value, [id]: "loading" };
  const outcome = await call("browser.input", { id, input }).then(
    () => undefined,
    (error) => {
      if (codeOf(error) === "browser-blocked") originsAreShown.value = true;
      return { failure: FAILURES[codeOf(error)] ?? sentence(error) };
    },
  );
  navigations.value = { ...navigations.value, [id]: outcome };
}
