/** Git's lists of paths. As latin1, names that are not UTF-8 pass through whole. */
import { Buffer } from "node:buffer";

export function pathsIn(list: Buffer): string[] {
  return list.toString("latin1").split("\0").filter(Boolean);
}

export function listOf(entries: Iterable<string>): Buffer {
  return Buffer.from([...entries, ""].join("\0"), "latin1");
}

export function readable(path: string): string {
  return Buffer.from(path, "latin1").toString();
}

export function asListed(path: string): string {
  return Buffer.from(path).toString("latin1");
}
