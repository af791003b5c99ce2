import type { Duplex } from "node:stream";
import { MAX_MESSAGE_BYTES } from "../../base/limits.ts";
import type { Outlet } from "../../core/sheets/notifications.ts";
import type { DesktopNotification } from "../../os/desktop/desktop.ts";
import { LineSplitter } from "../../protocol/lines.ts";
import type { FromNotifier, ToNotifier } from "../../protocol/notifier.ts";

/** The process that shows notifications. It runs only while it has something to do. */
export class NotifierSlot implements Outlet {
  #running: { socket: Duplex; sent: number } | null = null;

  /** `launch` gives null where there is no desktop. */
  constructor(private host: { launch(): Duplex | null; onClick(key: string): void }) {}

  show(notification: DesktopNotification): void {
    this.#send({ show: notification });
  }

  withdraw(key: string): void {
    this.#send({ withdraw: key });
  }

  #send(message: ToNotifier): void {
    const running = this.#running ??= this.#start();
    if (!running || running.socket.writableLength > MAX_MESSAGE_BYTES) return;
    running.sent++;
    running.socket.write(`${JSON.stringify(message)}\n`);
  }

  #start(): { socket: Duplex; sent: number } | null {
    const socket = this.host.launch();
    if (!socket) return null;
    const running = { socket, sent: 0 };
    const end = () => {
      if (this.#running === running) this.#running = null;
      socket.destroy();
    };
    const lines = new LineSplitter(MAX_MESSAGE_BYTES);
    socket.on("error", end).on("close", end).on("data", (chunk: Uint8Array) => {
      for (const line of lines.push(chunk)) {
        const message: FromNotifier = JSON.parse(line);
        if ("clicked" in message) this.host.onClick(message.clicked);
        else if (message.idleAfter === running.sent) end();
      }
    });
    return running;
  }
}
