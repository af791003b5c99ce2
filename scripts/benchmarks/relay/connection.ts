import { concat, toUtf8 } from "../../../lib/protocol/wire/bytes.ts";

export interface BenchRequest {
  path: string;
  headers?: Record<string, string>;
  body: Uint8Array;
}

const decoder = new TextDecoder();

/**
 * A kept-alive HTTP/1.1 connection to loopback. `fetch` would cost the load generator more than a
 * request costs the relay, and the two share the machine.
 */
export class Connection implements Disposable {
  readonly #buffer = new Uint8Array(4096);

  static async open(port: number): Promise<Connection> {
    const socket = await Deno.connect({ hostname: "127.0.0.1", port });
    socket.setNoDelay(true);
    return new Connection(socket);
  }

  private constructor(private readonly socket: Deno.TcpConn) {}

  async send({ path, headers = {}, body }: BenchRequest): Promise<void> {
    const fields = Object.entries({ host: "127.0.0.1", "content-length": body.length, ...headers });
    const head = fields.map(([name, value]) => `${name}: ${value}\r\n`).join("");
    const bytes = concat(toUtf8(`POST ${path} HTTP/1.1\r\n${head}\r\n`), body);
    for (let sent = 0; sent < bytes.length;) sent += await this.socket.write(bytes.subarray(sent));
  }

  async read(): Promise<string> {
    const length = await this.socket.read(this.#buffer);
    if (length === null) throw new Error("The server closed a connection.");
    return decoder.decode(this.#buffer.subarray(0, length));
  }

  /** Resolves to whether the answer was a success. Both servers answer in ASCII, with a length. */
  async post(request: BenchRequest): Promise<boolean> {
    await this.send(request);
    let text = "";
    while (!text.includes("\r\n\r\n")) text += await this.read();
    const length = Number(/^content-length: (\d+)/im.exec(text)?.[1] ?? 0);
    while (text.length < text.indexOf("\r\n\r\n") + 4 + length) text += await this.read();
    return text.startsWith("HTTP/1.1 2");
  }

  [Symbol.dispose](): void {
    this.socket.close();
  }
}
