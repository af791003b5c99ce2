import { signal } from "@preact/signals";
import { WebLinksAddon } from "@xterm/addon-web-links";
import type { Terminal } from "@xterm/xterm";
import { call } from "../link/daemon.ts";
import { isMac } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";

/** Where the link under the pointer leads, which its text may hide. */
export const hoveredLink = signal<string | null>(null);

export function openLink(url: string): void {
  attempt(call("link.open", { url }));
}

/** Written addresses and OSC 8 links open on Cmd-click or Ctrl-click; a plain click selects. */
export function enableLinks(xterm: Terminal): void {
  const activate = (event: MouseEvent, url: string) => {
    if (isMac.value ? event.metaKey : event.ctrlKey) openLink(url);
  };
  const hover = (_event: MouseEvent, url: string) => void (hoveredLink.value = url);
  const leave = () => void (hoveredLink.value = null);
  xterm.options.linkHandler = { activate, hover, leave };
  xterm.loadAddon(new WebLinksAddon(activate, { hover, leave }));
}
