/** The daemon keeps each prompt that no agent has yet, so that closing the window loses none. */
import { effect } from "@preact/signals";
import { MAX_MESSAGE_BYTES } from "../../lib/base/limits.ts";
import { call, tell } from "../link/daemon.ts";
import { findAgent } from "../model/state.ts";
import { isBlank } from "../prompt/composer.ts";
import { composerFor, queueDrafts } from "../prompt/queue_drafts.ts";
import { awaited, draft, launches, UNSENT } from "./launches.ts";
import { type SourceKind, SOURCES } from "./sources.ts";

const ROOM_BYTES = MAX_MESSAGE_BYTES - 1024;
const NO_FORM = { repo: "", title: "", source: "fresh", from: "", choices: {} };
const UNKNOWN =
  "The window closed while it was starting. Look in the sidebar before you try again.";

export async function keepUnstarted(): Promise<void> {
  const kept = await call("unstarted.list", {});
  for (const { agent, draft: { prompt }, attachments } of kept) {
    if (agent && findAgent(agent)) composerFor(agent).edit({ prompt, attachments });
  }
  launches.value = [
    ...kept.filter(({ agent }) => !agent).map(({ draft, attachments, choices, failure }) => {
      const source = Object.hasOwn(SOURCES, draft.source) ? draft.source as SourceKind : "fresh";
      return { draft: { ...draft, attachments, choices, source }, failure: failure ?? UNKNOWN };
    }),
    ...launches.value,
  ];
  let sent = JSON.stringify(kept);
  effect(() => {
    const inForm = awaited.value ? [] : [{ draft: draft.value, failure: UNSENT }];
    const forQueues = Object.entries(queueDrafts.value).filter(([id]) => findAgent(id))
      .map(([agent, written]) => ({ agent, draft: { ...NO_FORM, ...written }, failure: null }));
    let room = ROOM_BYTES;
    const unstarted = [...launches.value, ...inForm, ...forQueues]
      .filter(({ draft }) => !isBlank(draft))
      .map(({ draft: { attachments, choices, ...draft }, ...rest }) => ({
        draft,
        attachments,
        choices,
        ...rest,
      }))
      .filter((launch) => {
        const bytes = new TextEncoder().encode(JSON.stringify(launch)).length + 1;
        if (bytes > room) return false;
        room -= bytes;
        return true;
      });
    if (sent !== (sent = JSON.stringify(unstarted))) tell("unstarted.keep", { unstarted });
  });
}
