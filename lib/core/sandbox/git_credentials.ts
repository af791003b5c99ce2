import { passwordsIn } from "../../base/text/url_passwords.ts";
import { withoutCredentials } from "../git/address.ts";

/** With its continuation lines, and even if it is commented out. */
const SETTING = /^([ \t#;]*(?:\[.*\][ \t]*)?)([\w-]+)[ \t]*=((?:\\\r?\n|.)*)/gm;
const SECRET_NAME = /pass(w|phrase|$)|token|secret|extraheader|oauth|(api|access|private)-?key/i;
const SECRET_VALUE =
  /(password|token)=|^[\s"]*[^\s:/@]+:[^\s/@]+@|\b(gh[pousr]_|github_pat_|glpat-)[\w-]{16}/i;
const SECRET_PART =
  /(?:password|token)=["']?([^\s"';&]+)|\s[^\s:/@]+:([^\s/@]+)@|\b((?:gh[pousr]_|github_pat_|glpat-)[\w-]{16,})/gi;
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

/** A user name, a query's value or one word of a setting is taken for a token from this length. */
const TOKEN_LENGTH = 16;

/** The tokens and passwords in one setting. An address can be part of its key. */
export function credentialsOf(key: string, value: string): string[] {
  const both = `${key} ${value}`;
  const isSecret = SECRET_NAME.test(key.slice(key.lastIndexOf(".") + 1));
  const tokens = [
    ...(both.match(ADDRESS) ?? []).filter((address) => !SSH_NAME.test(address))
      .flatMap((address) => [...address.matchAll(/:\/\/([^/:@]+)(?=[^/]*@)|[?&][^=&]*=([^&#]+)/g)])
      .map(([, user, query]) => user ?? query),
    ...isSecret ? value.split(/\s+/) : [],
  ];
  return [
    ...isSecret ? [value] : [],
    ...passwordsIn(both),
    ...tokens.filter((token) => token.length >= TOKEN_LENGTH),
    ...[...both.matchAll(SECRET_PART)].flatMap(([, ...parts]) => parts.filter(Boolean)),
  ];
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
