/** The daemon keeps each prompt that has no agent yet, so that closing the window loses none. */
import { effect } from "@preact/signals";
import { MAX_MESSAGE_BYTES } from "../../lib/base/limits.ts";
import { call, tell } from "../link/daemon.ts";
import { awaited, draft, launches } from "./launches.ts";
import { type SourceKind, SOURCES } from "./sources.ts";

const ROOM_BYTES = MAX_MESSAGE_BYTES - 1024;
const UNSENT = "It was still in the form when the window closed.";
const UNKNOWN =
  "The window closed while it was starting. Look in the sidebar before you try again.";

export async function keepUnstarted(): Promise<void> {
  const kept = await call("unstarted.list", {});
  launches.value = [
    ...kept.map(({ draft, failure }) => {
      const source = Object.hasOwn(SOURCES, draft.source) ? draft.source as SourceKind : "fresh";
      return { draft: { ...draft, source }, failure: failure ?? UNKNOWN };
    }),
    ...launches.value,
  ];
  let sent = JSON.stringify(kept);
  effect(() => {
    const inForm = awaited.value ? [] : [{ draft: draft.value, failure: UNSENT }];
    let room = ROOM_BYTES;
    const unstarted = [...launches.value, ...inForm].filter((launch) => {
      const bytes = new TextEncoder().encode(JSON.stringify(launch)).length + 1;
      if (!launch.draft.prompt.trim() || bytes > room) return false;
      room -= bytes;
      return true;
    });
    if (sent !== (sent = JSON.stringify(unstarted))) tell("unstarted.keep", { unstarted });
  });
}
