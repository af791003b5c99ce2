/** Checks what a relay says of a group's log against the chain that this Pond has. */
import { fromBase64, unlessInvalid } from "../../../protocol/wire/bytes.ts";
import { parseEntry } from "../../../protocol/wire/entry.ts";
import type { RelayEvent } from "../../../protocol/wire/stream.ts";
import type { Identity } from "../../../protocol/wire/suite.ts";
import type { Change } from "./change.ts";
import { remember, type Remembered } from "./groups.ts";
import { accessFor } from "./next_entry.ts";
import { type Group, historyOf } from "./state.ts";
import { takeEntry } from "./take_entry.ts";
import type { GroupStatus } from "./types.ts";

/**
 * What one stream has shown of a log. It can be ahead of the saved position by entries that did not
 * open. Those are not saved, so that the next stream gets the chance to bring the true ones.
 */
export interface Tip {
  position: number;
  hash: string;
  status: GroupStatus;
  /** Where the relay last said that the log ends. */
  relayHead: number;
}

type LogEvent = Extract<RelayEvent, { group: string }>;

export function newTip({ position, hash }: Group): Tip {
  return { position, hash, status: "syncing", relayHead: position };
}

/** Whether only a new stream can help. */
export function isBroken({ status }: Tip): boolean {
  return status === "gap" || status === "fork";
}

export async function followLog(
  change: Change,
  me: Identity,
  { group, tip }: { group: Group; tip: Tip },
  event: LogEvent,
): Promise<void> {
  if (isBroken(tip)) return;
  const halt = (problem: "gap" | "fork" | "rollback") => {
    tip.status = problem;
    change.report(problem, { group: group.queue });
  };
  if (event.type === "denied") {
    tip.relayHead = 0;
    tip.status = tip.position === 0 ? "ready" : "denied";
    return;
  }
  if (event.type === "head") {
    tip.relayHead = event.position;
    if (event.position === tip.position) tip.status = "ready";
    else halt(event.position < group.position ? "rollback" : "gap");
    return;
  }

  const entry = await unlessInvalid(() => parseEntry(fromBase64(event.entry)));
  if (entry?.group !== group.id) return change.report("forged", { group: group.queue });
  if (entry.position <= tip.position) {
    const known = entry.position > group.position
      ? tip
      : change.read<Remembered>(historyOf(group), entry.position);
    if (known && known.hash !== entry.hash) return halt("fork");
    return change.report("replay", { group: group.queue });
  }
  if (entry.position > tip.position + 1) return halt("gap");
  if (entry.previous !== tip.hash) return halt("fork");

  const reached = { position: entry.position, hash: entry.hash };
  // A `head` follows every entry or run of entries, and makes the group ready again.
  Object.assign(tip, reached, { status: "syncing" });
  const author = await unlessInvalid(() => takeEntry(change, me, group, entry));
  if (!author) return group.key ? change.report("forged", { group: group.queue }) : undefined;
  if (!change.state.groups.includes(group)) return;
  Object.assign(group, reached);
  const access = entry.kind === "roster" ? accessFor(group.token, group.roster) : undefined;
  const own = author === me.id ? { entry: event.entry, access } : undefined;
  remember(change, group, { hash: entry.hash, own });
}
