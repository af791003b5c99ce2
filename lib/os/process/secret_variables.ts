/** Which variables look as if they hold a secret. */
import { passwordsIn } from "../../base/text/url_passwords.ts";
import type { Environment } from "../platform/system.ts";

const SECRET_NAME =
  /SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(TOKEN|(API|ACCESS|PRIVATE)KEY)(_|\d|$)|(^|_)(KEYS?|PASS|PAT|AUTH|JWT|DSN|COOKIE|WEBHOOK)(_|\d|$)|_PWD$|^(BW|OP)_SESSION/i;
/** These say where a secret is kept. */
const PLACE_NAME = /_(FILE|DIR|PATH|SOCK)$/i;

/** The secret parts of a variable: the password of any address in it, and all of it if its name says so. */
export function secretsOf(name: string, value: string): string[] {
  const isNamed = value !== "" && SECRET_NAME.test(name) && !PLACE_NAME.test(name);
  return [...isNamed ? [value] : [], ...passwordsIn(value)];
}

export function secretNames(env: Environment): string[] {
  return Object.keys(env).filter((name) => secretsOf(name, env[name]).length > 0).sort();
}
