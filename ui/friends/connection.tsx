/** Words for the connection to the relay, and for the wait near the usage limit. */
import type { JSX } from "preact";
import { oneLine } from "../model/words.ts";
import { friends } from "./model.ts";

const WORDS = { off: "Off", connecting: "Connecting…", online: "Connected", offline: "Offline" };
const TONES = { off: "faint", connecting: "faint", online: "good", offline: "attention" };

export function ConnectionWord(): JSX.Element {
  const { state } = friends.value.connection;
  return <span class={`connection ${TONES[state]}`} role="status">{WORDS[state]}</span>;
}

export function offlineReason(): string | null {
  const { connection } = friends.value;
  return connection.state === "offline" ? oneLine(connection.reason) : null;
}

export function usageWait(): string | null {
  const until = friends.value.usageWaitUntil;
  const when = { weekday: "long", hour: "numeric", minute: "2-digit" } as const;
  return until &&
    `Auto waits until ${
      new Date(until).toLocaleString("en", when)
    }, since you are close to your usage limit.`;
}
