/** `pond service updates`: makes the daemon's one request, and ends when their socket closes. */
import type { Duplex } from "node:stream";
import { linkOver } from "../../protocol/link.ts";
import { fetchLatest } from "./fetch_latest.ts";
import { SERVICE_PROTOCOL, type ServiceMethods } from "./service_api.ts";

const REQUEST_TIMEOUT_MS = 20_000;

export function serveUpdates(socket: Duplex): Promise<void> {
  const methods: ServiceMethods = {
    latest: (address) => fetchLatest(address, AbortSignal.timeout(REQUEST_TIMEOUT_MS)),
  };
  return linkOver(socket, { protocol: SERVICE_PROTOCOL, methods }).closed;
}
