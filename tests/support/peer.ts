import { Buffer } from "node:buffer";
import { Changes } from "../../lib/base/async/changes.ts";
import { LineSplitter } from "../../lib/protocol/lines.ts";
import { PATIENCE_MS } from "./waiting.ts";

/** Speaks the daemon's protocol on a node socket, as whoever holds the socket's other end. */
export class Peer {
  /** Every message so far, but for terminal output. */
  messages = [];
  /** The newest state, for the owner. */
  state;
  /** For each attached terminal, the bytes since its last reset. */
  output = new Map();
  acknowledges = true;
  isClosed = false;
  #changes = new Changes();
  #nextId = 1;

  constructor(socket, { greet = true } = {}) {
    this.socket = socket;
    const lines = new LineSplitter(Infinity);
    socket.on("data", (chunk) => {
      for (const line of lines.push(chunk)) this.#receive(JSON.parse(line));
      this.#changes.notify();
    });
    socket.on("error", () => {});
    socket.on("close", () => {
      this.isClosed = true;
      this.#changes.notify();
    });
    if (greet) this.send({ pond: 1, version: "test" });
  }

  send(message) {
    this.socket.write(`${JSON.stringify(message)}\n`);
  }

  /** Resolves with the whole reply: `{ result }` or `{ error }`. */
  request(command, args = {}) {
    const id = this.#nextId++;
    this.send({ id, command, args });
    return this.until(() => this.messages.find((message) => message.id === id), command);
  }

  /** Gives up the latest request. Its reply still comes. */
  cancel() {
    this.send({ command: "call.cancel", args: { id: this.#nextId - 1 } });
  }

  /** Resolves with the result, or rejects with an error that has the failure's `code`. */
  async call(command, args) {
    const { result, error } = await this.request(command, args);
    if (error) throw Object.assign(new Error(`${command}: ${error.message}`), error);
    return result;
  }

  /** Resolves with what `find` returns, once that is truthy. */
  async until(find, what = find.toString()) {
    let found;
    await this.#changes.until(() => Boolean(found = find()) || this.isClosed, { ms: PATIENCE_MS });
    if (!found) throw new Error(`${this.isClosed ? "Closed" : "Timed out"} waiting for ${what}`);
    return found;
  }

  agent(id) {
    return this.state?.agents.find((agent) => agent.id === id);
  }

  /** Waits for a status, and returns the agent's state. */
  async status(id, status) {
    await this.until(() => this.agent(id)?.status === status, `${status}`).catch((error) => {
      throw new Error(`${error.message}; it is ${JSON.stringify(this.agent(id))}`);
    });
    return this.agent(id);
  }

  /** The id of the agent's running terminal of that kind. */
  async terminal(id, kind = "claude") {
    const find = () => this.agent(id)?.terminals.find((tab) => tab.kind === kind && tab.running);
    return (await this.until(find, `a ${kind} terminal`)).id;
  }

  type(terminal, keys) {
    return this.call("terminal.input", { terminal, data: Buffer.from(keys).toString("base64") });
  }

  /** Waits until the terminal has shown `pattern`, and returns the match. Escapes are left in. */
  async sees(terminal, pattern) {
    if (!this.output.has(terminal)) await this.call("terminal.attach", { terminal });
    const text = () => Buffer.concat(this.output.get(terminal) ?? []).toString();
    return this.until(() => text().match(pattern), `${pattern}`).catch((error) => {
      throw new Error(`${error.message} in ${JSON.stringify(text().slice(-2000))}`);
    });
  }

  nextSheet() {
    return this.until(() => this.state?.sheets[0], "a sheet");
  }

  /** Answers the next sheet with a grant's id, or null for no. Returns the sheet. */
  async answer(grant, filled) {
    const sheet = await this.nextSheet();
    await this.call("sheet.answer", { id: sheet.id, grant, filled });
    await this.until(() => !this.state.sheets.some(({ id }) => id === sheet.id));
    return sheet;
  }

  close() {
    this.socket.destroy();
  }

  #receive(message) {
    const { event, terminal } = message;
    if (event === "terminal.data") {
      const bytes = Buffer.from(message.data, "base64");
      this.output.get(terminal).push(bytes);
      if (this.acknowledges) {
        this.send({ command: "terminal.ack", args: { terminal, bytes: bytes.length } });
      }
      return;
    }
    if (event === "terminal.reset") this.output.set(terminal, []);
    if (event === "state") this.state = message.state;
    if (message.result?.sheets) this.state = message.result;
    this.messages.push(message);
  }
}
