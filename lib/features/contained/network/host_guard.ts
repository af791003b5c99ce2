/** Decides where a contained agent's commands may connect, by the browser's rules for origins. */
import { isIP } from "node:net";
import { PORTS_EACH } from "../../../base/limits.ts";
import { isLocalAddress, plainAddress } from "../../browser/addresses.ts";
import { hostOf, isLocalhost, portOf } from "../../browser/origin.ts";
import { judgeOrigin, type OriginVerdict, type Server } from "../../browser/origin_guard.ts";
import type { BlockedHost } from "../api.ts";

/** Link-local addresses, and where Alibaba, Oracle and AWS also keep a machine's credentials. */
const NEVER = /^(169\.254\.|fe[89ab].:|100\.100\.100\.200$|192\.0\.0\.192$|fd00:ec2:)/;
const LOOPBACK_NAMES = ["localhost", "127.0.0.1"];

export interface HostFacts {
  granted: string[];
  /** The first of the agent's ports, if commands share this computer's loopback and so reach them. */
  firstPort?: number;
  /** What listens on a port of this computer. */
  servers(port: number): Server[];
  interfaces(): string[];
  resolved?: string[];
}

/** Whether no grant can open it. */
export function isNever(url: URL): boolean {
  return isIP(hostOf(url)) !== 0 && NEVER.test(plainAddress(hostOf(url)));
}

export function isPrivate(url: URL): boolean {
  return isIP(hostOf(url)) !== 0 && !isLocalhost(url) && isLocalAddress(plainAddress(hostOf(url)));
}

/** A tunnel does not say what it carries, so a grant opens its host and port for either scheme. */
export function spellings(granted: string[]): string[] {
  return granted.map((origin) => new URL(origin)).filter((url) => !isNever(url)).flatMap((url) =>
    (LOOPBACK_NAMES.includes(url.hostname) ? LOOPBACK_NAMES : [url.hostname]).flatMap((name) =>
      ["http", "https"].map((scheme) => new URL(`${scheme}://${name}:${portOf(url)}`).origin)
    )
  );
}

/** The ports of this computer's loopback that are granted. */
export function loopbackPorts(granted: string[]): number[] {
  const urls = granted.map((origin) => new URL(origin));
  return [...new Set(urls.filter(({ hostname }) => LOOPBACK_NAMES.includes(hostname)).map(portOf))];
}

export function judgeHost(url: URL, facts: HostFacts): OriginVerdict {
  const isLoopback = isLocalhost(url);
  return judgeOrigin(url, {
    ...facts,
    granted: spellings(facts.granted),
    ports: { first: facts.firstPort ?? 0, count: facts.firstPort && isLoopback ? PORTS_EACH : 0 },
    // Not even to the agent's own server does a name lead, unless that address is granted too.
    servers: isLoopback ? facts.servers : () => [],
  });
}

/** What the owner is shown. One click never opens a private address, which they must type. */
export function shownBlock(url: URL, { blocked }: OriginVerdict & { verdict: "ask" }): BlockedHost {
  const isLocal = blocked.why === "local-address" || isPrivate(url);
  return { origin: url.origin, why: isLocal ? "local" : "not-granted" };
}
