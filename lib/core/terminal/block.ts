import { deflateRawSync, inflateRawSync } from "node:zlib";

/** A closed part of history. It is deflated later, since a flood drops most blocks before then. */
export class Block {
  /** Its size unpacked. */
  readonly length: number;
  #bytes: Uint8Array<ArrayBuffer>;
  #isPacked = false;

  /** Copies `bytes`. `endRow` is how many rows history had taken by its end. */
  constructor(bytes: Uint8Array, readonly endRow: number) {
    this.#bytes = bytes.slice();
    this.length = bytes.length;
  }

  get isPacked(): boolean {
    return this.#isPacked;
  }

  /** Valid until it is packed or freed. */
  read(): Uint8Array {
    return this.#isPacked ? inflateRawSync(this.#bytes) : this.#bytes;
  }

  pack(): void {
    // A quarter smaller than level 1, in about the same time.
    const packed = deflateRawSync(this.#bytes, { level: 2 });
    this.free();
    // The copy sheds the rest of zlib's output buffer.
    this.#bytes = new Uint8Array(packed);
    this.#isPacked = true;
  }

  /** Under a flood, dead blocks would otherwise pile up by the megabyte until a collection. */
  free(): void {
    this.#bytes.buffer.transfer(0);
  }
}
