/** The lines between the daemon and `pond-app --notifier`. */
import type { DesktopNotification } from "../os/desktop/desktop.ts";

export const NOTIFIER_FLAG = "--notifier";

export type ToNotifier = { show: DesktopNotification } | { withdraw: string };

export type FromNotifier =
  | { clicked: string }
  /** After this many lines it has nothing left to wait for, and may be ended. */
  | { idleAfter: number };
