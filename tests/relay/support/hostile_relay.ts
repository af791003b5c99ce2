import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Changes } from "../../../lib/base/async/changes.ts";
import { encodeEvent, EventDecoder } from "../../../lib/protocol/wire/stream.ts";
import { eventually, type Scope } from "./scope.ts";

const FORWARDED = ["authorization", "pond-proof"];

/** A relay that lies: it fronts a real one, and rewrites what passes in either direction. */
export class HostileRelay {
  url = "";
  /** Every event that the real relay has pushed, before any tampering. */
  readonly seen = [];
  /** Returns the events to send in place of this one. */
  tamper = (event) => [event];
  /** `swallow` answers without storing, `hang-up` stores without answering, `stall` does neither. */
  intercept = (_path: string): "pass" | "swallow" | "hang-up" | "stall" => "pass";
  readonly #streams = new Set();
  readonly #changes = new Changes();

  static async start(scope: Scope, upstream: string) {
    const relay = new HostileRelay(upstream);
    const server = createServer((request, response) =>
      relay.#forward(request, response).catch(() => response.destroy())
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    scope.defer(() => {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    });
    relay.url = `http://127.0.0.1:${server.address().port}`;
    return relay;
  }

  constructor(public upstream: string) {}

  inject(...events) {
    for (const stream of this.#streams) stream.write(events.map(encodeEvent).join(""));
  }

  /** Withholds events of these types. Returns the list that collects them. */
  hold(...types: string[]) {
    const held = [];
    this.tamper = (event) => types.includes(event.type) ? (held.push(event), []) : [event];
    return held;
  }

  behave() {
    this.tamper = (event) => [event];
    this.intercept = () => "pass";
  }

  cutStreams() {
    for (const stream of this.#streams) stream.destroy();
  }

  until(condition) {
    return eventually(String(condition), this.#changes.until(condition, {}));
  }

  async #forward(request, response) {
    const body = await buffer(request);
    const action = this.intercept(request.url);
    this.#changes.notify();
    if (action === "stall") return;
    if (action === "swallow") return response.writeHead(204, { "pond-time": Date.now() }).end();
    const gone = new AbortController();
    response.once("close", () => (gone.abort(), this.#streams.delete(response)));
    const headers = Object.entries(request.headers).filter(([name]) => FORWARDED.includes(name));
    const options = { method: request.method, headers, body, signal: gone.signal };
    const answer = await fetch(this.upstream + request.url, options);
    if (action === "hang-up") return response.destroy();
    response.writeHead(answer.status, { "pond-time": answer.headers.get("pond-time") });
    if (answer.status !== 200) return response.end(await answer.text());
    this.#streams.add(response);
    const decoder = new EventDecoder();
    for await (const chunk of answer.body) {
      for (const event of decoder.push(chunk)) {
        this.seen.push(event);
        response.write(this.tamper(event).map(encodeEvent).join(""));
      }
      this.#changes.notify();
    }
    response.end();
  }
}
