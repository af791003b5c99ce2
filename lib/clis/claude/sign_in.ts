/** The variables with which Claude Code signs in and reaches its provider. */
import { smallText } from "../../base/files.ts";
import type { Environment } from "../../os/platform/system.ts";
import { claudeFolder, objectIn, objectOf } from "./config.ts";

const ALWAYS = /^(ANTHROPIC_\w+|CLAUDE_CODE_\w+|(https?|all)_proxy|(HTTPS?|ALL)_PROXY)$/;
/** A cloud's own keys open much else, so they count only while a switch chooses that cloud. */
const CLOUDS: [switches: RegExp, keys: RegExp][] = [
  [/^CLAUDE_CODE_USE_(BEDROCK|MANTLE|\w*AWS)$/, /^AWS_/],
  [/^CLAUDE_CODE_USE_(VERTEX|\w*GOOGLE\w*)$/, /^(GOOGLE_APPLICATION_CREDENTIALS$|CLOUDSDK_AUTH_)/],
  [/^CLAUDE_CODE_USE_FOUNDRY$/, /^AZURE_(CLIENT_|PASSWORD$)/],
];

export function signInVariables(login: Environment): string[] {
  const { env } = objectIn(smallText(`${claudeFolder(login)}/settings.json`));
  const on = Object.entries({ ...login, ...objectOf(env) })
    .filter(([, value]) => /^(1|true|yes|on)$/i.test(String(value))).map(([name]) => name);
  const clouds = CLOUDS.filter(([switches]) => on.some((name) => switches.test(name)));
  const needed = [ALWAYS, ...clouds.map(([, keys]) => keys)];
  return Object.keys(login).filter((name) => needed.some((names) => names.test(name)));
}
