/** Keeps the secrets that Pond knows of out of what goes to a group. */
import { passwordsIn } from "../../../base/text/url_passwords.ts";
import type { ConfigEntry } from "../../../core/git/config_guard.ts";
import { credentialsOf } from "../../../core/sandbox/git_credentials.ts";
import type { Environment } from "../../../os/platform/system.ts";
import { secretsOf } from "../../../os/process/secret_variables.ts";
import { refusal } from "../refusals.ts";
import { cleanLine } from "./clean.ts";
import type { TaskHost } from "./host.ts";
import { MIN_SECRET_LENGTH } from "./limits.ts";

type Reason = "holds-git-secret" | "holds-variable" | "holds-password";

function folded(text: string): string {
  return cleanLine(text).toLowerCase();
}

function decoded(secret: string): string {
  try {
    return decodeURIComponent(secret);
  } catch {
    return secret;
  }
}

export function secretIn(
  text: string,
  { config, env }: { config: ConfigEntry[]; env: Environment },
): Reason | null {
  const seen = folded(text);
  const holds = (secrets: string[]) =>
    secrets.flatMap((secret) => [secret, decoded(secret)]).map(folded)
      .some((secret) => secret.length >= MIN_SECRET_LENGTH && seen.includes(secret));
  if (holds(config.flatMap(({ key, value }) => credentialsOf(key, value ?? "")))) {
    return "holds-git-secret";
  }
  if (holds(Object.entries(env).flatMap(([name, value]) => secretsOf(name, value)))) {
    return "holds-variable";
  }
  return passwordsIn(seen).length > 0 ? "holds-password" : null;
}

/** Throws, saying why, unless the text is known to hold none. `repo` is the task's project. */
export async function checkNoSecret(
  { loginShell, projects }: TaskHost,
  text: string,
  repo: string | undefined,
): Promise<void> {
  const { env } = await loginShell.get();
  const git = repo === undefined ? null : await projects.git(repo).catch(() => {
    throw refusal("secrets-unknown");
  });
  const reason = secretIn(text, { config: git?.config ?? [], env });
  if (reason) throw refusal(reason);
}
