/**
 * Makes today's daemon sound like c9685d3 to the page.
 *
 * c9685d3_wire.txt was made once, from that release's types. Each line names a command's result,
 * an event, or an object inside one, and then its fields. `*` stands for any key.
 */
import { Duplex } from "node:stream";
import { wholeEvent, wholeResult } from "../../lib/apps/daemon/older_daemon.ts";
import { LineSplitter } from "../../lib/protocol/lines.ts";
import { REFUSALS } from "../../lib/protocol/refusals.ts";

const FIELDS = new Map(
  Deno.readTextFileSync(`${import.meta.dirname}/c9685d3_wire.txt`).trim().split("\n")
    .map((line) => line.split(" ")).map(([path, ...fields]) => [path, fields]),
);

function cut(value, path) {
  if (Array.isArray(value)) return value.map((item) => cut(item, path));
  if (!value || typeof value !== "object") return value;
  const fields = FIELDS.get(path) ?? [];
  const isOpen = fields.includes("*");
  return Object.fromEntries(
    Object.entries(value).filter(([key]) => isOpen || fields.includes(key))
      .map(([key, inner]) => [key, cut(inner, `${path}/${isOpen ? "*" : key}`)]),
  );
}

function missing(today, filled, path) {
  if (!today || !filled || typeof today !== "object") return [];
  if (Array.isArray(today)) return today.flatMap((item, i) => missing(item, filled[i], path));
  return Object.keys(today).flatMap((key) =>
    key in filled ? missing(today[key], filled[key], `${path}/${key}`) : `${path}/${key}`
  );
}

export class OlderDaemon {
  /** The fields that were cut, and that lib/apps/daemon/older_daemon.ts does not fill in. */
  unfilled = new Set();
  /** May change each state on its way to the page. */
  changeState = (_state) => {};
  #commands = new Map();

  /** The socket for the page, in front of the daemon's own. */
  before(daemon) {
    const page = new Duplex({
      read() {},
      write: (line, _, done) => {
        const { id, command } = JSON.parse(line);
        this.#commands.set(id, command);
        if (!command || FIELDS.has(command)) daemon.write(line);
        else if (id) send({ id, error: REFUSALS["unknown-command"] });
        done();
      },
    });
    const send = (message) => page.push(`${JSON.stringify(message)}\n`);
    const lines = new LineSplitter(Infinity);
    daemon.on("data", (chunk) => {
      for (const line of lines.push(chunk)) send(this.#older(JSON.parse(line)));
    });
    return page;
  }

  #older(message) {
    const { id, event, state, result } = message;
    const command = event === "state" ? "state.watch" : this.#commands.get(id);
    const cutDown = (today, path, fill) => {
      const older = cut(today, path);
      for (const field of missing(today, fill(structuredClone(older)), path)) {
        this.unfilled.add(field);
      }
      if (path === "state.watch") this.changeState(older);
      return older;
    };
    const ofCommand = (today) => cutDown(today, command, (older) => wholeResult(command, older));
    if (event === "state") return { event, state: ofCommand(state) };
    if (event) return cutDown(message, `event:${event}`, wholeEvent);
    return result ? { id, result: ofCommand(result) } : message;
  }
}
