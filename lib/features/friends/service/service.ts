/** `pond service friends`: runs the client for the daemon, until their socket closes. */
import type { Duplex } from "node:stream";
import { systemClock } from "../../../base/async/clock.ts";
import { Refusal } from "../../../base/refusal.ts";
import { linkOver } from "../../../protocol/link.ts";
import { FriendsClient } from "./client.ts";
import { Journal } from "./journal.ts";
import {
  type DaemonMethods,
  FORWARDED,
  SERVICE_PROTOCOL,
  type ServiceMethods,
} from "./service_api.ts";
import { FriendsError } from "./types.ts";

/** The client's errors are sentences of Pond's own, with no text from outside. */
function asRefusal(error: unknown): never {
  if (!(error instanceof FriendsError)) throw error;
  throw new Refusal({ code: "friends-failed", kind: "failed", message: error.message });
}

export function serveFriends(socket: Duplex): Promise<void> {
  let client: FriendsClient;
  const own: Pick<ServiceMethods, "open" | "view"> = {
    async open({ path, record }) {
      const set = async (_name: string, value: string) => {
        await daemon.call("save", value);
        record = value;
      };
      const secrets = { get: () => record, set };
      client = new FriendsClient(await Journal.open(path, secrets, systemClock).catch(asRefusal));
      client.watch(() => daemon.tell("changed", null));
    },
    view() {
      const { id, name, connection, friends, blocked, groups } = client;
      return { id, name, connection, friends, blocked, groups };
    },
  };
  const forwarded = FORWARDED.map((name) => [
    name,
    (args: unknown[]) =>
      Promise.try(() => Reflect.apply(client[name], client, args)).catch(asRefusal),
  ]);
  const daemon = linkOver<DaemonMethods>(socket, {
    protocol: SERVICE_PROTOCOL,
    methods: { ...own, ...Object.fromEntries(forwarded) },
  });
  return daemon.closed.then(() => client?.close());
}
