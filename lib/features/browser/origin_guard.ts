/** Decides where an agent's browser may connect. */
import { isIP } from "node:net";
import type { BlockedOrigin } from "./api.ts";
import { isLocalAddress, plainAddress } from "./addresses.ts";
import { atAddress, hostOf, isLocalhost, portOf } from "./origin.ts";

const LOOPBACK = ["127.0.0.1", "::1"];

export interface Server {
  /** What it is bound to, which may be `0.0.0.0` or `::`. */
  address: string;
  whose: "own" | "another-agent" | "unknown";
}

interface OriginFacts {
  granted: string[];
  ports: { first: number; count: number };
  /** What listens on a port of this computer. */
  servers(port: number): Server[];
  /** The addresses of this computer's interfaces, which may be public ones. */
  interfaces(): string[];
  /** What the host's name stands for, once a "resolve" verdict has allowed looking it up. */
  resolved?: string[];
}

export type OriginVerdict =
  /** Only to these addresses, and only while these origins stay granted. */
  | { verdict: "allow"; addresses: string[]; grants: string[] }
  | { verdict: "resolve" }
  | { verdict: "ask"; blocked: BlockedOrigin };

export function judgeOrigin(url: URL, facts: OriginFacts): OriginVerdict {
  const { origin } = url;
  const host = hostOf(url);
  const isGranted = facts.granted.includes(origin);
  if (isLocalhost(url)) return judgeLoopback(url, facts);
  if (!isGranted) return { verdict: "ask", blocked: { origin, why: "not-granted" } };
  if (isIP(host)) return { verdict: "allow", addresses: [host], grants: [origin] };
  if (!facts.resolved) return { verdict: "resolve" };

  // A name's owner chooses its addresses, so a local one must be allowed in its own right.
  const interfaces = facts.interfaces().map(plainAddress);
  const verdicts = facts.resolved.map(plainAddress).map((address): OriginVerdict =>
    isLocalAddress(address) || interfaces.includes(address)
      ? judgeOrigin(atAddress(url, address), facts)
      : { verdict: "allow", addresses: [address], grants: [] }
  );
  const allowed = verdicts.filter((one) => one.verdict === "allow");
  const refused = verdicts.find((one) => one.verdict === "ask");
  if (refused && allowed.length === 0) {
    const blocked = { ...refused.blocked, why: "local-address", through: origin } as const;
    return { verdict: "ask", blocked };
  }
  return {
    verdict: "allow",
    addresses: allowed.flatMap(({ addresses }) => addresses),
    grants: [origin, ...allowed.flatMap(({ grants }) => grants)],
  };
}

function judgeLoopback(url: URL, facts: OriginFacts): OriginVerdict {
  const { origin } = url;
  const port = portOf(url);
  const servers = facts.servers(port);
  const inBlock = port >= facts.ports.first && port < facts.ports.first + facts.ports.count;
  const all = isIP(hostOf(url)) ? [hostOf(url)] : LOOPBACK;
  const served = all.filter((address) => receivers(servers, address).length > 0);
  const isOwn = ({ whose }: Server) => whose === "own" || (inBlock && whose === "unknown");

  const own = served.filter((address) => receivers(servers, address).every(isOwn));
  if (own.length > 0) return { verdict: "allow", addresses: own, grants: [] };
  // A container's port may be forwarded with no socket that Pond can see.
  if (inBlock && served.length === 0) return { verdict: "allow", addresses: all, grants: [] };
  if (facts.granted.includes(origin)) return { verdict: "allow", addresses: all, grants: [origin] };
  const isAgents = servers.some(({ whose }) => whose === "another-agent");
  return { verdict: "ask", blocked: { origin, why: isAgents ? "another-agent" : "not-granted" } };
}

/** The servers that the kernel may hand a connection to: those with the closest binding. */
function receivers(servers: Server[], address: string): Server[] {
  const bindings = address.includes(":") ? [address, "::"] : [address, "0.0.0.0", "::"];
  return bindings.map((binding) => servers.filter((one) => plainAddress(one.address) === binding))
    .find((found) => found.length > 0) ?? [];
}
