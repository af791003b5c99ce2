import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { visible } from "../../lib/base/text/visible.ts";
import { isMac } from "../model/state.ts";
import { Empty } from "../parts/empty.tsx";
import { Icon } from "../parts/icon.tsx";
import { openMenu } from "../parts/menu.tsx";
import { IsActivePane, usePageFocus } from "../parts/use_page_focus.ts";
import { FindBar } from "./find_bar.tsx";
import { hoveredLink } from "./links.ts";
import { mount, shownSession, unmount } from "./pool.ts";
import type { Session } from "./session.ts";
import { findRequests, terminalActions } from "./terminal_actions.ts";

/** While the window is dragged to a size, a program redraws at most this often. */
const RESIZE_MS = 60;

export function TerminalPane({ id }: { id: string }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const isActive = useContext(IsActivePane);
  const mounted = useSignal<Session | null>(null);
  const session = mounted.value?.id === id ? mounted.value : null;

  useLayoutEffect(() => {
    const parent = frame.current!;
    const session = mounted.value = mount(id, parent);
    return () => unmount(session, parent);
  }, [id]);
  useLayoutEffect(() => {
    if (!isActive) return;
    findRequests.value = 0;
    hoveredLink.value = null;
    const session = shownSession.value = mounted.peek();
    return () => {
      if (shownSession.peek() === session) shownSession.value = null;
      // Keys must not go on reaching a pane that is no longer the active one.
      session?.xterm.blur();
    };
  }, [id, isActive]);
  usePageFocus(() => mounted.peek()?.xterm.focus(), id);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const observer = new ResizeObserver(() => {
      timer ??= setTimeout(() => {
        timer = undefined;
        mounted.peek()?.fit();
      }, RESIZE_MS);
    });
    observer.observe(frame.current!);
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, []);

  const toLatest = () => {
    session?.xterm.scrollToBottom();
    session?.xterm.focus();
  };

  return (
    <div class="terminal-pane">
      <div
        class="terminal-frame"
        ref={frame}
        onContextMenu={(event) => openMenu(event, terminalActions())}
      />
      {session && isActive && findRequests.value > 0 && <FindBar session={session} />}
      {session?.scrolledUp.value && (
        <button type="button" class="button floating to-latest" onClick={toLatest}>
          <Icon name="down" /> Latest output
        </button>
      )}
      {hoveredLink.value && frame.current?.matches(":hover") && (
        <div class="link-hint floating">
          <span class="clip">{visible(hoveredLink.value)}</span>
          <kbd>{isMac.value ? "⌘" : "Ctrl"} click</kbd>
        </div>
      )}
      {session?.feed.failure.value && (
        <Empty title="This terminal could not be shown" text={session.feed.failure.value}>
          <button
            type="button"
            class="button"
            onClick={() =>
              session.feed.attach()}
          >
            Try again
          </button>
        </Empty>
      )}
    </div>
  );
}
