/** What the window needs from the system beyond a webview. Linux and macOS each implement it. */

/** Where an inline page lives. The host runs no script anywhere else. */
export const PAGE_ADDRESS = "about:blank";

/** "selection" is the text that a middle click pastes, on systems that have one. */
export type Board = "clipboard" | "selection";

/** What the user has dropped, or has on the clipboard beside text. */
export type OfferedFile = { path: string } | { png: Uint8Array };

/** Shown as plain text. It replaces an earlier one with the same `key`. */
export interface DesktopNotification {
  key: string;
  title: string;
  body: string;
}

export type MenuAction = "new-agent" | "palette" | "next-waiting" | "overview" | "settings";

export type Theme = "system" | "light" | "dark";

interface Size {
  width: number;
  height: number;
}

/** A window's size in points. While it is maximized, that is the size to return to. */
export interface Frame extends Partial<Size> {
  isMaximized: boolean;
}

/** Shows notifications from a process that has no window. */
export interface Notifier {
  show(notification: DesktopNotification): void;
  withdraw(key: string): void;
  /** Takes back those whose click would lead nowhere once this process has gone. */
  close(): Promise<void>;
}

export interface NotifierListener {
  clicked(key: string): void;
  /** All that was asked is done, and no click depends on this process. */
  idle(): void;
}

/** The system's user interface library. Open it before the webview. */
export interface Toolkit {
  /** The room for windows on the main screen, in points. */
  workArea(): Size;
  /** Takes charge of the process's one window, before any page is loaded. */
  adopt(window: NativeWindow): Desktop;
  /** Handles events that the webview's own loop would leave waiting, and says if there were any. */
  drain(): "busy" | "quiet" | "unknown";
  /** Absent if there is no way to wait for its events. */
  rest?: Rest;
  /** Brings the window to the front, also when it is minimized. */
  raise(): void;
}

/** The pause between two turns of the toolkit's loop. */
export interface Rest {
  /** Resolves when there may be events to handle. */
  take(): Promise<void>;
  /** Call after anything that may have given the toolkit work. */
  cutShort(): void;
}

interface NativeWindow {
  /** The address of the WebKitWebView. Linux only. */
  gtkWidget(): bigint;
  smallest: Size;
  /** Called when the page's process has died. */
  crashed(): void;
}

export interface DesktopListener {
  menu(action: MenuAction): void;
  /** Only where the page gets no drops of its own. */
  dropped(paths: string[], at: { x: number; y: number }): void;
  /** macOS gives a click to the app's window, whichever of its processes showed the notification. */
  notificationClicked(key: string): void;
}

/** No method waits on another program, and none throws because a service is missing. */
export interface Desktop {
  readonly accelerated: boolean;
  listen(listener: DesktopListener): void;
  copy(board: Board, text: string): void;
  /** Resolves to "" when the board holds no text. */
  paste(board: Board): Promise<string>;
  /** The files that were copied, or else the picture if that is wanted. */
  pasteFiles(options: { withPicture: boolean }): Promise<OfferedFile[]>;
  /** How many things wait for the user. */
  setBadge(count: number): void;
  /** Colours the window's frame. */
  setTheme(theme: Theme): void;
  /** Call before the process exits. */
  close(): void;
}
