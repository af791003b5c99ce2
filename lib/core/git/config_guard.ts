/** An agent can edit .git/config, so Pond's git runs no program that is named there. */

export type Setting = [key: string, value: string];

export interface ConfigEntry {
  key: string;
  value: string;
  /** From the user's or the system's configuration, rather than the repository's. */
  trusted: boolean;
}

const ALWAYS: Setting[] = [
  ["core.hooksPath", "/dev/null"],
  ["core.fsmonitor", "false"],
  ["log.showSignature", "false"],
  ["submodule.recurse", "false"],
  ["maintenance.auto", "false"],
  ["gc.auto", "0"],
  ["merge.verifySignatures", "false"],
];

/** Keys that name a program, with the value that stands in when the user has none of their own. */
const PROGRAMS: [RegExp, string][] = [
  [/^filter\..*\.(clean|smudge|process)$/s, ""],
  [/^filter\..*\.required$/s, "false"],
  [/^lfs\.(customtransfer\..*\.(path|args)|extension\..*\.(clean|smudge))$/is, ""],
  [/^core\.sshcommand$/, "ssh"],
  [/^(core\.askpass|gpg\.ssh\.defaultkeycommand|branch\..*\.mergeoptions)$/s, ""],
  [/^gpg\.(openpgp\.)?program$/, "gpg"],
  [/^gpg\.x509\.program$/, "gpgsm"],
  [/^gpg\.ssh\.program$/, "ssh-keygen"],
  [/^merge\..*\.driver$/s, "git merge-file --quiet %A %O %B"],
  [/^core\.alternaterefscommand$/, "true"],
];

/** For these the first value wins, so they cannot be overridden and git must not connect at all. */
const TRANSPORT_PROGRAM = /^(core\.gitproxy|remote\..*\.uploadpack)$/s;
const CREDENTIAL_HELPER = /^credential\.(.*\.)?helper$/s;
/** What `git lfs install --local` writes, which runs only the user's own git-lfs. */
const STANDARD_LFS =
  /^(true|git-lfs (clean -- %f|smudge( --skip)? -- %f|filter-process( --skip)?))$/;

/** Reads the output of `git config --list --show-scope -z`. */
export function parseConfig(listing: string): ConfigEntry[] {
  return [...listing.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)]
    .map(([, scope, key, value]) => ({
      key,
      value,
      trusted: !["local", "worktree"].includes(scope),
    }));
}

function fromRepository(config: ConfigEntry[]): ConfigEntry[] {
  return config.filter(({ key, value, trusted }) =>
    !trusted && !(key.startsWith("filter.lfs.") && STANDARD_LFS.test(value))
  );
}

/** The keys with which the repository names programs, for a sheet that is about to let them run. */
export function repositoryPrograms(config: ConfigEntry[]): string[] {
  const patterns = [CREDENTIAL_HELPER, TRANSPORT_PROGRAM, ...PROGRAMS.map(([pattern]) => pattern)];
  const keys = fromRepository(config).map(({ key }) => key)
    .filter((key) => patterns.some((pattern) => pattern.test(key)));
  // The middle of a key can be an address with a token in it.
  return [...new Set(keys.map((key) => key.replace(/\..*\./s, ".*.")))];
}

export function withoutRepositoryPrograms(
  config: ConfigEntry[],
): { settings: Setting[]; transportIsSafe: boolean } {
  const users = config.filter(({ trusted }) => trusted);
  const keys = fromRepository(config).map(({ key }) => key);
  const settings = [...ALWAYS];
  for (const key of keys) {
    const harmless = PROGRAMS.find(([pattern]) => pattern.test(key))?.[1];
    if (harmless === undefined) continue;
    settings.push([key, users.findLast((entry) => entry.key === key)?.value ?? harmless]);
  }
  if (keys.some((key) => CREDENTIAL_HELPER.test(key))) {
    // An empty value clears the list of helpers.
    settings.push(["credential.helper", ""]);
    for (const { key, value } of users) {
      if (CREDENTIAL_HELPER.test(key)) settings.push([key, value]);
    }
  }
  return { settings, transportIsSafe: !keys.some((key) => TRANSPORT_PROGRAM.test(key)) };
}

/** As git-crypt installs. Pond's git then sees some files as they are stored, not as they read. */
export function hasOwnFilter(config: ConfigEntry[]): boolean {
  return repositoryPrograms(config).some((key) => key.startsWith("filter."));
}
