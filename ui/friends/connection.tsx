/** Words for the connection to the relay, and for the wait near the usage limit. */
import type { JSX } from "preact";
import { timeWords } from "../../lib/base/text/times.ts";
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
  const when = until && `${timeWords(until, "weekday")} ${timeWords(until, "time")}`;
  return when && `Auto waits until ${when}, since you are close to your usage limit.`;
}
