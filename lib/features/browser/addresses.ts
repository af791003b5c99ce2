import { BlockList, isIPv6 } from "node:net";

/** What does not lead to the public internet, from IANA's special-purpose registries. */
const LOCAL_RANGES = [
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "224.0.0.0/3",
  "::/96",
  // Spelled too short for `embedded` to read.
  "64:ff9b::/112",
  "64:ff9b:1::/48",
  "2001::/32",
  "2002::/16",
  "fc00::/7",
  "fe80::/9",
  "ff00::/8",
];

const LOCAL = new BlockList();
for (const [network, bits] of LOCAL_RANGES.map((range) => range.split("/"))) {
  LOCAL.addSubnet(network, Number(bits), isIPv6(network) ? "ipv6" : "ipv4");
}

/** One spelling for each IP address. An IPv4 address that is mapped into IPv6 becomes itself. */
export function plainAddress(address: string): string {
  if (!address.includes(":")) return address;
  const short = new URL(`http://[${address.replace(/%.*/, "")}]`).hostname.slice(1, -1);
  return embedded(short, "::ffff:") ?? short;
}

/** Whether a plain address is on this computer or a private network. */
export function isLocalAddress(address: string): boolean {
  const target = embedded(address, "64:ff9b::") ?? address;
  return LOCAL.check(target, isIPv6(target) ? "ipv6" : "ipv4");
}

function embedded(address: string, prefix: string): string | null {
  const groups = address.startsWith(prefix) ? address.slice(prefix.length).split(":") : [];
  if (groups.length !== 2) return null;
  return groups.map((group) => parseInt(group, 16)).flatMap((n) => [n >> 8, n & 0xff]).join(".");
}
