/** An agent can edit .git/config, so Pond's git runs no program named there that is not allowed. */

export type Setting = [key: string, value: string];

export interface ConfigEntry {
  key: string;
  value: string;
  /** From the user's or the system's configuration, rather than the repository's. */
  trusted: boolean;
}

/** Also on commit and push. Git passes it on to the repositories inside, whose own no sheet names. */
export const NO_MONITOR: Setting = ["core.fsmonitor", "false"];

const ALWAYS: Setting[] = [
  ["core.hooksPath", "/dev/null"],
  // From git 2.55, these also stop a configured hook that only a child process's includes bring.
  ...["post-checkout", "post-index-change", "post-merge", "reference-transaction"]
    .map((event): Setting => [`hook.${event}.enabled`, "false"]),
  ["log.showSignature", "false"],
  ["submodule.recurse", "false"],
  ["maintenance.auto", "false"],
  ["gc.auto", "0"],
  // Pond works in a bare project's own folder. `isForbiddenBare` keeps the user's rule for new ones.
  ["safe.bareRepository", "all"],
  ["merge.verifySignatures", "false"],
];

/** Keys that name a program, with the value that stands in when the user has none of their own. */
const PROGRAMS: [RegExp, string][] = [
  [/^filter\..*\.(clean|smudge|process)$/s, ""],
  [/^filter\..*\.required$/s, "false"],
  [/^lfs\.(customtransfer\..*\.(path|args)|extension\..*\.(clean|smudge))$/is, ""],
  [/^core\.sshcommand$/, "ssh"],
  [/^(core\.askpass|gpg\.ssh\.defaultkeycommand)$/, ""],
  [/^gpg\.(openpgp\.)?program$/, "gpg"],
  [/^gpg\.x509\.program$/, "gpgsm"],
  [/^gpg\.ssh\.program$/, "ssh-keygen"],
  // A driver that fails gives a conflict. Any other stand-in could give a wrong result.
  [/^merge\..*\.driver$/s, "false"],
];
/** Pond's git has no use for these, so they are never asked about and never run. */
const UNUSED: [RegExp, string][] = [
  [/^branch\..*\.mergeoptions$/s, ""],
  [/^core\.alternaterefscommand$/, "true"],
];

/** For these the first value wins, so they cannot be overridden and git must not connect at all. */
const TRANSPORT_PROGRAM = /^(core\.gitproxy|remote\..*\.uploadpack)$/s;
const CREDENTIAL_HELPER = /^credential\.(.*\.)?helper$/s;
/** What `git lfs install --local` writes, which runs only the user's own git-lfs. */
const STANDARD_LFS =
  /^(true|git-lfs (clean -- %f|smudge( --skip)? -- %f|filter-process( --skip)?))$/;
/** The usual ways to say "keep ours" and "always conflict", which the shell answers by itself. */
const PLAIN_DRIVER = /^(true|false|:|exit [01])$/;

/** Reads the output of `git config --list --show-scope -z`, without what Pond itself passed to it. */
export function parseConfig(listing: string): ConfigEntry[] {
  return [...listing.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)]
    .filter(([, scope]) => scope !== "command")
    .map(([, scope, key, value]) => ({
      key,
      value,
      trusted: !["local", "worktree"].includes(scope),
    }));
}

function fromRepository(config: ConfigEntry[]): ConfigEntry[] {
  return config.filter(({ key, value, trusted }) =>
    !trusted && !(key.startsWith("filter.lfs.") && STANDARD_LFS.test(value)) &&
    !(key.startsWith("merge.") && PLAIN_DRIVER.test(value))
  );
}

/** The settings with which the repository names programs. Empty if none of them would start one. */
export function programSettings(config: ConfigEntry[]): Setting[] {
  const patterns = [CREDENTIAL_HELPER, TRANSPORT_PROGRAM, ...PROGRAMS.map(([pattern]) => pattern)];
  const found = fromRepository(config)
    .filter(({ key }) => patterns.some((pattern) => pattern.test(key)));
  const startsOne = found.some(({ key, value }) => value !== "" && !key.endsWith(".required"));
  return startsOne ? found.map(({ key, value }) => [key, value]) : [];
}

/** What turns off every hook, and the repository's programs too unless they are allowed. */
export function guardOf(
  config: ConfigEntry[],
  { areProgramsAllowed }: { areProgramsAllowed: boolean },
): { settings: Setting[]; transportIsSafe: boolean } {
  const users = config.filter(({ trusted }) => trusted);
  const keys = fromRepository(config).map(({ key }) => key);
  const settings = [...ALWAYS];
  for (const { key } of config) {
    const hook = key.match(/^(hook\..*)\.event$/s)?.[1];
    if (hook) settings.push([`${hook}.enabled`, "false"]);
  }
  const stopped = areProgramsAllowed ? UNUSED : [...UNUSED, ...PROGRAMS];
  for (const key of keys) {
    const harmless = stopped.find(([pattern]) => pattern.test(key))?.[1];
    if (harmless === undefined) continue;
    // The user's own driver of that name need not merge as the repository's does.
    const own = key.startsWith("merge.") ? undefined : users.findLast((entry) => entry.key === key);
    settings.push([key, own?.value ?? harmless]);
  }
  if (areProgramsAllowed) return { settings, transportIsSafe: true };
  if (keys.some((key) => CREDENTIAL_HELPER.test(key))) {
    // An empty value clears the list of helpers.
    settings.push(["credential.helper", ""]);
    for (const { key, value } of users) {
      if (CREDENTIAL_HELPER.test(key)) settings.push([key, value]);
    }
  }
  return { settings, transportIsSafe: !keys.some((key) => TRANSPORT_PROGRAM.test(key)) };
}
