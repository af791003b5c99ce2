import { WireError } from "./bytes.ts";
import { MAX_ADDRESS_LENGTH } from "./limits.ts";

/** Takes a host as `URL` spells it. */
export function isLoopback(hostname: string): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127(\.\d+){3}$/.test(hostname);
}

/** The origin of a relay. A bare host means HTTPS; plain HTTP is refused except on loopback. */
export function relayAddress(text: string): string {
  const typed = text.trim();
  const url = URL.parse(typed.includes("://") ? typed : `https://${typed}`);
  if (!url || !["https:", "http:"].includes(url.protocol) || url.href !== `${url.origin}/`) {
    throw new WireError("A relay address is a host and nothing more: https://relay.example.com.");
  }
  if (url.origin.length > MAX_ADDRESS_LENGTH) {
    throw new WireError(`A relay address has at most ${MAX_ADDRESS_LENGTH} characters.`);
  }
  if (url.protocol === "http:" && !isLoopback(url.hostname)) {
    throw new WireError("Plain HTTP works only for a relay on this computer. Use https://.");
  }
  return url.origin;
}
