import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { visible } from "../../lib/base/text/visible.ts";
import { isMac } from "../model/state.ts";
import { Empty } from "../parts/empty.tsx";
import { Icon } from "../parts/icon.tsx";
import { openMenu } from "../parts/menu.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { FindBar } from "./find_bar.tsx";
import { hoveredLink } from "./links.ts";
import { mount, shownSession } from "./pool.ts";
import { findRequests, terminalActions } from "./terminal_actions.ts";

/** While the window is dragged to a size, a program redraws at most this often. */
const RESIZE_MS = 60;

export function TerminalPane({ id }: { id: string }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const session = shownSession.value?.id === id ? shownSession.value : null;

  useLayoutEffect(() => {
    findRequests.value = 0;
    hoveredLink.value = null;
    return mount(id, frame.current!);
  }, [id]);
  usePageFocus(() => shownSession.value?.xterm.focus(), id);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const observer = new ResizeObserver(() => {
      timer ??= setTimeout(() => {
        timer = undefined;
        shownSession.value?.fit();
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
      {session && findRequests.value > 0 && <FindBar session={session} />}
      {session?.scrolledUp.value && (
        <button type="button" class="button floating to-latest" onClick={toLatest}>
          <Icon name="down" /> Latest output
        </button>
      )}
      {hoveredLink.value && (
        <div class="link-hint floating">
          <span class="clip">{visible(hoveredLink.value)}</span>
          <kbd>{isMac.value ? "⌘" : "Ctrl"} click</kbd>
        </div>
      )}
      {session?.failure.value && (
        <Empty title="This terminal could not be shown" text={session.failure.value}>
          <button
            type="button"
            class="button"
            onClick={() =>
              session.attach()}
          >
            Try again
          </button>
        </Empty>
      )}
    </div>
  );
}
