/** Addresses and origins, in the one spelling that grants are compared in. */
import { MAX_ORIGIN_LENGTH } from "./limits.ts";

/** Null unless it is an http or https address. */
export function webAddress(text: string): URL | null {
  const url = URL.parse(text);
  const isWeb = url?.protocol === "http:" || url?.protocol === "https:";
  return isWeb && url.origin.length <= MAX_ORIGIN_LENGTH ? url : null;
}

/** Also takes what people type, such as `localhost:3000` or `example.com/docs`. */
export function typedAddress(typed: string): URL | null {
  const text = typed.trim();
  if (/^[a-z][a-z0-9+.-]*:(?!\d+([/?#]|$))/i.test(text)) return webAddress(text);
  const plain = /^[/\\]/.test(text) ? null : webAddress(`http://${text}`);
  return plain && (isLocalhost(plain) ? plain : webAddress(`https://${text}`));
}

/** Without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}

/** Whether it means this computer whatever DNS says. */
export function isLocalhost({ hostname }: URL): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** The same scheme and port, at an IP address. */
export function atAddress(url: URL, address: string): URL {
  const host = address.includes(":") ? `[${address.replace(/%.*/, "")}]` : address;
  return new URL(`${url.protocol}//${host}:${portOf(url)}`);
}
