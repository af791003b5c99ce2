import type { Environment } from "../../os/platform/system.ts";
import { realPath } from "../../base/paths.ts";

const UNDER_HOME = [
  ...`.ssh .gnupg .aws .azure .kube .docker .netrc .git-credentials .npmrc .pypirc .pgpass .pki
  .password-store .1password .vault-token .terraform.d .claude.json .claude/.credentials.json
  .codex/auth.json
  .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .mozilla
  .config/gcloud .config/gh .config/op .config/git/credentials .config/google-chrome
  .config/chromium .local/share/keyrings .local/share/kwalletd Library/Keychains Library/Cookies`
    .split(/\s+/),
  "Library/Application Support/Google/Chrome",
  "Library/Application Support/Firefox",
];

const NAMED_BY = [
  "GNUPGHOME",
  "GH_CONFIG_DIR",
  "CLOUDSDK_CONFIG",
  "DOCKER_CONFIG",
  "PASSWORD_STORE_DIR",
  "AWS_SHARED_CREDENTIALS_FILE",
];

/** Where the user's credentials are or would be, by real path. `home` is a real path. */
export function credentialStores(home: string, env: Environment): string[] {
  const paths = [
    ...UNDER_HOME.map((path) => `${home}/${path}`),
    ...NAMED_BY.map((name) => env[name]).filter((path) => path?.startsWith("/")),
  ];
  return [...new Set(paths.flatMap((path) => [path, realPath(path) ?? path]))];
}
