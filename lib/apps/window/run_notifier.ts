/** `pond-app --notifier`: shows the daemon's notifications, whatever the window and its page do. */
import { MAX_MESSAGE_BYTES } from "../../base/limits.ts";
import { openNotifier } from "../../os/desktop/open_toolkit.ts";
import { inheritedSocket } from "../../os/process/inherited_socket.ts";
import { LineSplitter } from "../../protocol/lines.ts";
import type { FromNotifier, ToNotifier } from "../../protocol/notifier.ts";

/** Runs until the daemon closes its socket, and returns the exit code. */
export async function runNotifier(): Promise<number> {
  const daemon = inheritedSocket();
  if (!daemon) return 1;
  const daemonGone = new Promise((resolve) => daemon.on("close", resolve).on("error", resolve));
  const send = (message: FromNotifier) => daemon.write(`${JSON.stringify(message)}\n`);
  let handled = 0;
  const notifier = await openNotifier({
    clicked: (key) => send({ clicked: key }),
    idle: () => send({ idleAfter: handled }),
  });
  const lines = new LineSplitter(MAX_MESSAGE_BYTES);
  daemon.on("data", (chunk: Uint8Array) => {
    for (const line of lines.push(chunk)) {
      const message: ToNotifier = JSON.parse(line);
      handled++;
      if ("show" in message) notifier.show(message.show);
      else notifier.withdraw(message.withdraw);
    }
  });
  await daemonGone;
  await notifier.close();
  return 0;
}
