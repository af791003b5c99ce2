import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { agentOfTerminal } from "../model/state.ts";
import { FindBox, type Query } from "../parts/find_box.tsx";
import { partsIn } from "../parts/slot.tsx";
import type { Session } from "./session.ts";
import { findRequests } from "./terminal_actions.ts";

export function FindBar({ session }: { session: Session }): JSX.Element {
  const outcome = useSignal("");

  useLayoutEffect(() => {
    const listener = session.search.onDidChangeResults(({ resultIndex, resultCount }) => {
      if (resultCount === 0) outcome.value = "No matches";
      else if (resultIndex === -1) outcome.value = `${resultCount} or more`;
      else outcome.value = `${resultIndex + 1} of ${resultCount}`;
    });
    return () => {
      listener.dispose();
      session.feed.inTurn(() => session.search.clearDecorations());
    };
  }, [session]);

  const search = ({ text, caseSensitive }: Query, by: number) => {
    const token = (name: string) =>
      getComputedStyle(document.documentElement).getPropertyValue(name).trim();
    session.search[by > 0 ? "findNext" : "findPrevious"](text, {
      caseSensitive,
      decorations: {
        matchBackground: token("--match"),
        matchOverviewRuler: token("--match"),
        activeMatchBorder: token("--attention"),
        activeMatchColorOverviewRuler: token("--attention"),
      },
    });
    if (!text) outcome.value = "";
  };

  const find = (query: Query, by: number) =>
    session.feed[query.text ? "withHistory" : "inTurn"](() => search(query, by));

  const close = () => {
    findRequests.value = 0;
    session.xterm.focus();
  };

  const box = {
    label: "Find in terminal",
    outcome: outcome.value,
    request: findRequests.value,
    forward: -1,
    onClose: close,
  } as const;
  const agent = agentOfTerminal(session.id);
  const [own] = agent ? partsIn("agentFind", agent, { box, onScreen: find }) : [];
  return own ?? <FindBox {...box} onFind={find} />;
}
