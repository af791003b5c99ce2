import type { Environment } from "../../os/platform/system.ts";
import { configured, settingArguments } from "./config.ts";

const FEATURES_OFF = `shell_tool view_image hooks apps plugins browser_use computer_use
  image_generation memories multi_agent goals`.split(/\s+/);

/** For a run outside any agent: it gets no tool, hook or server that a setting can take away. */
export function withoutTools(login: Environment): string[] {
  const servers = Object.keys(configured(login, "mcp_servers"));
  return settingArguments({
    approvals_reviewer: "user",
    web_search: "disabled",
    notify: [],
    "agents.enabled": false,
    mcp_servers: Object.fromEntries(servers.map((name) => [name, { enabled: false }])),
    ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
  });
}

/** Its tool for edits has no switch. The sandbox stops that, and `exec` says no to each prompt. */
export function askArguments(login: Environment): string[] {
  return [
    ...["exec", "--ephemeral", "--skip-git-repo-check", "--ignore-rules"],
    ...["--sandbox", "read-only"],
    ...withoutTools(login),
    "-",
  ];
}
