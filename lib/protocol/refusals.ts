/** About reaching the daemon, and the messages on the way. */
import { catalogue, failed, refused, timeout, usage } from "../base/refusal.ts";
import { REFUSALS as OS } from "../os/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...OS,
  "bad-hello": usage("The first line must be Pond's version handshake. Use the `pond` command."),
  "bad-message": usage("A message must be one JSON object with a command and args. Send it again."),
  "message-too-large": usage("The message is over 1 MiB or 16 levels deep. Send a smaller one."),
  "too-many-requests": refused("Too many requests at once. Wait a moment and try again."),
  "no-such-tool": usage("There is no tool of that name. List the tools again."),
  "unknown-command": refused(
    "The running daemon has no such command. After an upgrade, run `pond daemon restart`.",
  ),
  "wrong-protocol": failed("The running daemon speaks another protocol. Install a matching Pond."),
  "daemon-start": failed("Pond's daemon did not start. See ptyd.log in the Pond folder."),
  "daemon-lost": failed("Pond's daemon stopped before it answered. Run the command again."),
  "daemon-silent": timeout(
    "Pond's daemon does not answer. End the pond-ptyd process and try again.",
  ),
  "service-upgraded": failed("Pond was upgraded under its daemon. Run `pond daemon restart`."),
});

export type RefusalCode = keyof typeof REFUSALS;
