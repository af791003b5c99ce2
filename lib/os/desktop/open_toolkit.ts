import type { Notifier, NotifierListener, Toolkit } from "./desktop.ts";

/** Starts what part of `openToolkit` can run beside other work. Never rejects. */
export async function preloadToolkit(): Promise<{ loaded: Promise<void> }> {
  if (Deno.build.os === "darwin") return { loaded: Promise.resolve() };
  return { loaded: (await import("./linux/native.ts")).preloadNative() };
}

/** Throws an error whose message is for the user when no window can open. */
export async function openToolkit(): Promise<Toolkit> {
  if (Deno.build.os === "darwin") return (await import("./darwin/toolkit.ts")).openAppKit();
  return (await import("./linux/toolkit.ts")).openGtk();
}

export async function openNotifier(listener: NotifierListener): Promise<Notifier> {
  if (Deno.build.os === "darwin") {
    return (await import("./darwin/notifications.ts")).openNotificationCentre(listener);
  }
  return new (await import("./linux/notifications.ts")).BusNotifier(listener);
}
