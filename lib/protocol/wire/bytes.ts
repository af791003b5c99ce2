export type Bytes = Uint8Array<ArrayBuffer>;

/** Input that is malformed or not authentic. The message never quotes the input. */
export class WireError extends Error {
  override name = "WireError";
}

/** Resolves to undefined where `work` meets bad input. Any other failure still throws. */
export async function unlessInvalid<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof WireError) return undefined;
    throw error;
  }
}

export function toBase64(bytes: Uint8Array): string {
  return bytes.toBase64({ alphabet: "base64url", omitPadding: true });
}

/** Accepts only the spelling that `toBase64` gives, so equal bytes always mean equal text. */
export function fromBase64(text: string): Bytes {
  const bytes = tryBase64(text);
  if (!bytes) throw new WireError("The text is not base64url.");
  return bytes;
}

export function tryBase64(text: string): Bytes | undefined {
  try {
    const bytes = Uint8Array.fromBase64(text, { alphabet: "base64url" });
    return toBase64(bytes) === text ? bytes : undefined;
  } catch {
    return undefined;
  }
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function toUtf8(text: string): Bytes {
  return encoder.encode(text);
}

export function fromUtf8(bytes: Uint8Array): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new WireError("The text is not UTF-8.");
  }
}

export function concat(...parts: Uint8Array[]): Bytes {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** `value` in `size` big-endian bytes. */
export function uint(value: number, size: 1 | 4 | 8): Bytes {
  if (!Number.isSafeInteger(value) || value < 0 || value >= 256 ** size) {
    throw new RangeError(`${value} does not fit in ${size} bytes.`);
  }
  const bytes = new Uint8Array(size);
  for (let at = size - 1, rest = value; rest > 0; at--, rest = Math.floor(rest / 256)) {
    bytes[at] = rest % 256;
  }
  return bytes;
}

/** Reads fields from the front of a buffer, and throws `WireError` past its end. */
export class Reader {
  offset = 0;

  constructor(private readonly source: Bytes) {}

  bytes(length: number): Bytes {
    if (length > this.source.length - this.offset) throw new WireError("The data is cut short.");
    return this.source.subarray(this.offset, this.offset += length);
  }

  base64(length: number): string {
    return toBase64(this.bytes(length));
  }

  uint(size: 1 | 4 | 8): number {
    const value = this.bytes(size).reduce((sum, byte) => sum * 256 + byte, 0);
    if (!Number.isSafeInteger(value)) throw new WireError("A number is too large.");
    return value;
  }

  rest(): Bytes {
    return this.bytes(this.source.length - this.offset);
  }
}
