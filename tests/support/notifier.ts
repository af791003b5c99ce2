import { LineSplitter } from "../../lib/protocol/lines.ts";

/** Stands where `pond-app --notifier` does, and keeps what the daemon asks of it. */
export function recordNotifications(socket) {
  const notifier = {
    /** Every notification so far, and the keys of those that still show. */
    shown: [],
    showing: new Set(),
    click: (key) => socket.write(`${JSON.stringify({ clicked: key })}\n`),
  };
  const lines = new LineSplitter(Infinity);
  socket.on("error", () => {}).on("data", (chunk) => {
    for (const { show, withdraw } of lines.push(chunk).map((line) => JSON.parse(line))) {
      if (show) {
        notifier.shown.push(show);
        notifier.showing.add(show.key);
      } else notifier.showing.delete(withdraw);
    }
  });
  return notifier;
}
