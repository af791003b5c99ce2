import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { timeWords } from "../../lib/base/text/times.ts";
import { age, countdown } from "../model/words.ts";

/** A count that rises every `period` milliseconds, while something on screen reads it. */
function ticker(period: number): { readonly value: number } {
  let timer: ReturnType<typeof setInterval>;
  const ticks = signal(0, {
    watched: () => void (timer = setInterval(() => ticks.value++, period)),
    unwatched: () => clearInterval(timer),
  });
  return ticks;
}

const seconds = ticker(1000);
const halfMinutes = ticker(30_000);

/** The time, for a component that is then drawn again every half minute. */
export function useNow(): number {
  halfMinutes.value;
  return Date.now();
}

export function Age({ since }: { since: string }): JSX.Element {
  return <time class="faint" dateTime={since}>{age(since, useNow())}</time>;
}

export function Countdown({ deadline }: { deadline: string }): JSX.Element {
  seconds.value;
  return <time dateTime={deadline}>{countdown(deadline, Date.now())}</time>;
}

export function DateAndTime({ of }: { of: string }): JSX.Element {
  return <time dateTime={of}>{timeWords(of, "dateAndTime")}</time>;
}
