import { withoutCredentials } from "../git/address.ts";

/** With its continuation lines, and even if it is commented out. */
const SETTING = /^([ \t#;]*(?:\[.*\][ \t]*)?)([\w-]+)[ \t]*=((?:\\\r?\n|.)*)/gm;
const SECRET_NAME = /pass(w|phrase|$)|token|secret|extraheader|oauth|(api|access|private)-?key/i;
const SECRET_VALUE =
  /(password|token)=|^[\s"]*[^\s:/@]+:[^\s/@]+@|\b(gh[pousr]_|github_pat_|glpat-)[\w-]{16}/i;
const ADDRESS = /\b[a-z][a-z0-9+.-]{1,15}:\/\/[^\s"]+/gi;
/** Over SSH a name alone signs nobody in. Over HTTP it is often the token. */
const SSH_NAME = /^[a-z+]*ssh:\/\/[^:@]+@[^@]*$/i;

/** The text of a git configuration or log, less its tokens and passwords. */
export function withoutGitCredentials(text: string): string {
  return text
    .replace(ADDRESS, (address) => {
      const mayHoldOne = /^[^/]+\/\/([^/]*@|[^/:]*:(?!\d+\/).*@)|\?/.test(address);
      return mayHoldOne && !SSH_NAME.test(address) ? withoutCredentials(address) : address;
    })
    .replace(
      SETTING,
      (whole, before, name, value) =>
        SECRET_NAME.test(name) || SECRET_VALUE.test(value) ? before : whole,
    );
}

/** The files that a configuration includes, and those in which it has git store passwords. */
export function filesNamedIn(config: string): { included: string[]; stores: string[] } {
  const settings = [...config.matchAll(SETTING)].map(([, , name, value]) => ({
    name: name.toLowerCase(),
    value: value.replaceAll('"', "").trim(),
  }));
  return {
    included: settings.filter(({ name }) => name === "path").map(({ value }) => value),
    stores: settings.flatMap(({ name, value }) =>
      name === "cookiefile" || name === "sslkey"
        ? value
        : (name === "helper" && value.match(/--file[= ]'?([^']+)/)?.[1]) || []
    ),
  };
}
