/** A TCP socket that listens. */
export interface Listener {
  /** What it is bound to. An IPv6 address is in eight groups. */
  address: string;
  port: number;
  /** A process that holds it. Null when none of this user's is seen to. */
  pid: number | null;
}

/** Spells an address of 4 or 16 bytes in network order. */
export function spellAddress(bytes: Uint8Array): string {
  return bytes.length === 4 ? bytes.join(".") : bytes.toHex().match(/.{4}/g)!.join(":");
}
