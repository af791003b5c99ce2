/** The page's end of the bridge to pond-app. */
import type { HostMessage, PageMessage, PageSetup } from "../../lib/apps/window/bridge.ts";
import type { Board } from "../../lib/os/desktop/desktop.ts";

declare global {
  var ipc: { postMessage(message: string): void };
  var pondReceive: (message: HostMessage) => void;
}

const setup: PageSetup = JSON.parse(
  decodeURIComponent(document.querySelector<HTMLMetaElement>("meta[name=pond-setup]")!.content),
);

export const { accelerated, reloads } = setup;

export function post(message: PageMessage): void {
  // The bridge drops a string that holds half a surrogate pair; JSON escapes those.
  ipc.postMessage(setup.token + JSON.stringify(message));
}

const listeners = new Set<(message: HostMessage) => void>();

globalThis.pondReceive = (message) => listeners.forEach((listener) => listener(message));

/** Returns a function that stops listening. */
export function onHost<Type extends HostMessage["type"]>(
  type: Type,
  handle: (message: Extract<HostMessage, { type: Type }>) => void,
): () => void {
  const listener = (message: HostMessage) => {
    if (message.type === type) handle(message as Extract<HostMessage, { type: Type }>);
  };
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function copyText(text: string, board: Board = "clipboard"): void {
  post({ type: "copy", board, text });
}

let lastPaste = 0;

type Clipping = Extract<HostMessage, { type: "pasted" }>;

export async function readText(board: Board = "clipboard"): Promise<string> {
  return (await read({ board })).text;
}

/** Its text, and the files or the picture on it. */
export function readClipboard(): Promise<Clipping> {
  return read({ board: "clipboard", withFiles: true });
}

function read(request: { board: Board; withFiles?: boolean }): Promise<Clipping> {
  const id = ++lastPaste;
  return new Promise((resolve) => {
    const stop = onHost("pasted", (message) => {
      if (message.id !== id) return;
      stop();
      resolve(message);
    });
    post({ type: "paste", ...request, id });
  });
}
