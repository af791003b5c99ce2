/** The user's settings for package and version managers, less whatever could sign in. */
import { smallText } from "../../base/files.ts";
import { MAX_SETTINGS_BYTES } from "./limits.ts";

const line = (keys: string) => new RegExp(`^\\s*(\\[[\\w.-]+\\]|(${keys})\\s*[=:].*)\\s*$`);
const PIP = line("(extra-)?index-url|trusted-host|cert");

/** By path from the home folder: the lines to keep. */
const KEPT: Record<string, RegExp> = {
  ".npmrc": line("(@[\\w.-]+:)?registry|nodedir|fund|audit|ignore-scripts|save-exact|omit-[\\w-]+"),
  ".config/pip/pip.conf": PIP,
  ".pip/pip.conf": PIP,
  ".cargo/config.toml": line("replace-with|registry|index"),
  ".tool-versions": /^[\w.@:/-]+( +[\w.+-]+)+\s*$/,
};
const MISE = ".config/mise/config.toml";
const SIGNS_IN = /:\/\/[^/\s]*@|:\/\/\S*\?/;

/** What tools need to be told in order to work inside. */
export const WORKAROUNDS = new Map([
  // Its store is on another mount than the worktree, so it would make a new one in the worktree.
  [".config/pnpm/rc", "store-dir=~/.local/share/pnpm/store\n"],
  // pyenv's shims are read-only, and failing to renew them would fail each `pip install`.
  [".pyenv.d/exec/keep-shims.bash", "pyenv-rehash() { :; }\nexport -f pyenv-rehash\n"],
]);

/** Texts by path from the home folder. */
export function toolSettings(home: string): Map<string, string> {
  const read = (path: string) =>
    (smallText(`${home}/${path}`, MAX_SETTINGS_BYTES) ?? "").replace(/^\ufeff/, "").split(/\r?\n/);
  const tools = read(MISE).join("\n").match(/^\[tools\]\n(?:(?!\[).*\n?)*/m)?.[0] ?? "";
  const files = [
    ...Object.entries(KEPT).map(([path, kept]) => ({
      path,
      lines: read(path).filter((text) => kept.test(text)),
    })),
    { path: MISE, lines: tools.split("\n").filter(Boolean) },
  ];
  return new Map(
    files.filter(({ lines }) => lines.length > 0).map((
      { path, lines },
    ) => [path, `${lines.filter((text) => !SIGNS_IN.test(text)).join("\n")}\n`]),
  );
}
