/** The status line and the theme. Pond's settings outrank the user's, so they make room for them. */
import { smallText } from "../../base/files.ts";
import type { Launch } from "../../core/agents/agent_cli.ts";
import { quote } from "../../core/sandbox/shell.ts";
import { claudeFolder, type Json, objectIn, objectOf, recordOf } from "./config.ts";

/** `sources` is as for `--setting-sources`, and null for all. `hook` takes the usage figures. */
export function looks(
  { installed, workingFolder, checkout }: Launch,
  { sources, hook }: { sources: string | null; hook: string[] },
): Json {
  const { env } = installed.login;
  // Highest rank first.
  const loaded = [
    ["local", `${workingFolder}/.claude/settings.local.json`],
    ["local", `${checkout?.top ?? workingFolder}/.claude/settings.local.json`],
    ["project", `${workingFolder}/.claude/settings.json`],
    ["user", `${claudeFolder(env)}/settings.json`],
  ].filter(([source]) => sources?.split(",").includes(source) ?? true)
    .map(([, path]) => objectIn(smallText(path)));
  const own = loaded.map(({ statusLine }) => objectOf(statusLine))
    .find(({ command }) => typeof command === "string");
  const hasTheme = loaded.some(({ theme }) => theme) || recordOf(env).theme;
  const pond = quote(...hook);
  const command = own
    ? `pond_input=$(cat); printf '%s\\n' "$pond_input" | ${pond} >/dev/null 2>&1 & ` +
      `printf '%s\\n' "$pond_input" | /bin/sh -c ${quote(String(own.command))}; ` +
      // A hook that is left behind is no longer known as the agent's.
      "pond_status=$?; wait; exit $pond_status"
    : pond;
  return {
    statusLine: { ...own, type: "command", command },
    // It then asks the terminal for its colours, and follows them.
    ...hasTheme ? {} : { theme: "auto" },
  };
}
