/** A remote's address, as it may be shown and as GitHub knows it. */

const WITH_SCHEME = /^((?:[a-z][a-z0-9+.-]*::)?[a-z][a-z0-9+.-]*:\/\/)(.*)$/is;
const LIKE_SCP = /^(?:[^/]*@)?([^/:]+):(.*)$/s;

/** Without a user name, password, query or fragment, any of which can be a token. */
export function withoutCredentials(address: string): string {
  const [, scheme, rest] = address.match(WITH_SCHEME) ?? [];
  if (!scheme) return address.replace(LIKE_SCP, "$1:$2");
  // The host is whatever follows the last @ before the path, as it is for git and curl.
  const [, authority, path] = rest.match(/^([^/?#]*)([^?#]*)/s)!;
  const host = authority.slice(authority.lastIndexOf("@") + 1);
  // A password with a slash in it, left unescaped, reads as a host whose port is no number.
  return scheme === "file://" || /^(\[[^\]]*\]|[^:]*)(:\d+)?$/.test(host)
    ? scheme + host + path
    : `${scheme}…`;
}

interface Place {
  host: string;
  /** Without .git, or a slash at either end. */
  path: string;
  overSsh: boolean;
}

/** Null for an address that names no host, such as a folder. */
export function placeOf(address: string): Place | null {
  const match = withoutCredentials(address).match(
    /^(?:(https?|(?:git\+)?ssh|git):\/\/(\w[\w.-]*)(?::\d+)?\/|(\w[\w.-]*):(?!\/\/))\/*([^/].*?)(?:\.git)?\/*$/i,
  );
  if (!match) return null;
  const [, scheme, host, scpHost, path] = match;
  return {
    host: (host ?? scpHost).toLowerCase().replace(/^www\./, ""),
    path,
    overSsh: !scheme || /ssh/i.test(scheme),
  };
}

export interface Repository extends Omit<Place, "path"> {
  owner: string;
  name: string;
}

export function repositoryAt(address: string): Repository | null {
  const place = placeOf(address);
  const [, owner, name] = place?.path.match(/^(\w[\w.-]*)\/([\w.-]+)$/) ?? [];
  return place && name ? { host: place.host, overSsh: place.overSsh, owner, name } : null;
}
