import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../parts/icon_button.tsx";
import { Icon } from "../parts/icon.tsx";
import type { Session } from "./session.ts";
import { findRequests } from "./terminal_actions.ts";

export function FindBar({ session }: { session: Session }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const outcome = useSignal("");

  useLayoutEffect(() => {
    input.current!.focus();
    input.current!.select();
  }, [findRequests.value]);

  useLayoutEffect(() => {
    const listener = session.search.onDidChangeResults(({ resultIndex, resultCount }) => {
      if (resultCount === 0) outcome.value = "No matches";
      else if (resultIndex === -1) outcome.value = `${resultCount} or more`;
      else outcome.value = `${resultIndex + 1} of ${resultCount}`;
    });
    return () => {
      listener.dispose();
      session.search.clearDecorations();
    };
  }, [session]);

  const find = (direction: "findPrevious" | "findNext") => {
    const token = (name: string) =>
      getComputedStyle(document.documentElement).getPropertyValue(name).trim();
    const text = input.current!.value;
    session.search[direction](text, {
      // A capital letter asks for an exact match.
      caseSensitive: text !== text.toLowerCase(),
      decorations: {
        matchBackground: token("--match"),
        matchOverviewRuler: token("--match"),
        activeMatchBorder: token("--attention"),
        activeMatchColorOverviewRuler: token("--attention"),
      },
    });
    if (!text) outcome.value = "";
  };

  const close = () => {
    findRequests.value = 0;
    session.xterm.focus();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && event.target === input.current) {
      find(event.shiftKey ? "findNext" : "findPrevious");
    } else return;
    event.preventDefault();
  };

  return (
    <div class="find-bar floating" role="search" onKeyDown={onKeyDown}>
      <Icon name="search" />
      <input
        ref={input}
        aria-label="Find in terminal"
        placeholder="Find"
        spellcheck={false}
        onInput={() => find("findPrevious")}
      />
      <output class="faint">{outcome}</output>
      <IconButton icon="up" label="Earlier match" onClick={() => find("findPrevious")} />
      <IconButton icon="down" label="Later match" onClick={() => find("findNext")} />
      <IconButton icon="close" label="Close find" onClick={close} />
    </div>
  );
}
