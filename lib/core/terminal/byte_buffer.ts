const encoder = new TextEncoder();
const EMPTY = new Uint8Array(0);
const FIRST_CAPACITY = 256;
/** A loop copies fewer bytes than this sooner than a view of them can be made. */
const SHORT_COPY = 64;

/** Bytes that grow at the end. Whoever fills it sets the limit. */
export class ByteBuffer {
  bytes: Uint8Array = EMPTY;
  length = 0;

  /** Makes room for `count` more bytes, and returns the storage, which may have moved. */
  reserve(count: number): Uint8Array {
    const needed = this.length + count;
    if (needed > this.bytes.length) {
      const larger = new Uint8Array(Math.max(needed, this.bytes.length * 2, FIRST_CAPACITY));
      larger.set(this.view());
      this.bytes = larger;
    }
    return this.bytes;
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length).set(bytes, this.length);
    this.length += bytes.length | 0;
  }

  /** Appends a part of `source`, which may be empty or reversed. */
  copy(source: Uint8Array, start: number, end: number): void {
    if (end - start >= SHORT_COPY) return this.append(source.subarray(start, end));
    const bytes = this.reserve(SHORT_COPY);
    let length = this.length;
    while (start < end) bytes[length++] = source[start++];
    this.length = length;
  }

  repeat(byte: number, count: number): void {
    const bytes = this.reserve(count);
    for (let i = 0; i < count; i++) bytes[this.length++] = byte;
  }

  /** Quicker than `text` for short strings, which must be ASCII. */
  ascii(text: string): void {
    const bytes = this.reserve(text.length);
    for (let i = 0; i < text.length; i++) bytes[this.length + i] = text.charCodeAt(i);
    this.length += text.length;
  }

  text(text: string): void {
    const room = this.reserve(text.length * 3).subarray(this.length);
    this.length += encoder.encodeInto(text, room).written;
  }

  codePoint(code: number): void {
    const bytes = this.reserve(4);
    const following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes[this.length++] = following === 0 ? code : 0xff80 >> following | code >> 6 * following;
    for (let i = following - 1; i >= 0; i--) bytes[this.length++] = 0x80 | code >> 6 * i & 0x3f;
  }

  /** Valid until the next change. */
  view(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  dropFirst(count: number): void {
    this.bytes.copyWithin(0, count, this.length);
    this.length -= count;
  }

  /** Hands over the content and its storage, and starts again with none. */
  take(): Uint8Array {
    const content = this.view();
    this.bytes = EMPTY;
    this.length = 0;
    return content;
  }
}
