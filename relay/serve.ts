import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Clock } from "../lib/base/async/clock.ts";
import { createApp } from "./app.ts";
import { limitConnections } from "./connections.ts";
import { ErrorCounter } from "./error_counter.ts";
import type { Tls } from "./files.ts";
import { Hub } from "./hub.ts";
import {
  HEADERS_MS,
  KEEP_ALIVE_MS,
  type Limits,
  MAX_HEADER_BYTES,
  REQUEST_MS,
  SHUTDOWN_MS,
  SWEEP_EVERY_MS,
} from "./limits.ts";
import type { Store } from "./store/store.ts";

interface ServeOptions {
  host: string;
  port: number;
  tls?: Tls;
  secret?: string;
  limits: Limits;
  clock: Clock;
  log(line: string): void;
}

interface Relay {
  url: string;
  /** Answers the requests in progress, for up to `SHUTDOWN_MS`. The store stays open. */
  stop(): Promise<void>;
}

export async function serve(store: Store, options: ServeOptions): Promise<Relay> {
  const { host, port, tls, secret, limits, clock } = options;
  const errors = new ErrorCounter(options.log, clock);
  const onError = (error: unknown) => errors.count(error);
  const hub = new Hub({ store, clock, onError });
  const app = createApp({ store, hub, limits, clock, secret, onError });
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const stopping = new AbortController();

  const server = createServer(tls);
  const cutConnections = limitConnections(server, limits, () => onError({ code: "CONNECTIONS" }));
  server.on("request", (request, response) => {
    // Once stopping, a kept-alive connection ends with the answer that it is waiting for.
    response.once("finish", () => stopping.signal.aborted && request.socket.end());
    handle(request, response);
  });
  await once(server.listen({ host, port, backlog: 4096 }), "listening");
  server.on("error", onError);

  let sweeping: Promise<void>;
  let cancelSweep = () => {};
  function sweep(): void {
    sweeping = store.sweep(stopping.signal).catch(onError).then(() => {
      if (!stopping.signal.aborted) cancelSweep = clock.after(SWEEP_EVERY_MS, sweep);
    });
  }
  sweep();

  const name = host.includes(":") ? `[${host}]` : host;
  return {
    url: `${tls ? "https" : "http"}://${name}:${(server.address() as AddressInfo).port}`,
    async stop() {
      stopping.abort();
      cancelSweep();
      const closed = new Promise((resolve) => server.close(resolve));
      hub.close();
      const cancel = clock.after(SHUTDOWN_MS, cutConnections);
      await Promise.all([closed, sweeping]);
      cancel();
      errors.flush();
    },
  };
}

function createServer(tls?: Tls): http.Server {
  const options = {
    maxHeaderSize: MAX_HEADER_BYTES,
    headersTimeout: HEADERS_MS,
    requestTimeout: REQUEST_MS,
    keepAliveTimeout: KEEP_ALIVE_MS,
    connectionsCheckingInterval: HEADERS_MS / 2,
    noDelay: true,
  };
  return tls
    ? https.createServer({ ...options, ...tls, handshakeTimeout: HEADERS_MS })
    : http.createServer(options);
}
