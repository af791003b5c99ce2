import type { Install } from "../../os/install/install.ts";
import type { LoginShell } from "../../os/process/login_shell.ts";
import type { Settings } from "../settings/settings.ts";
import type { Sheets } from "../sheets/sheets.ts";
import type { AgentParts } from "./agent.ts";
import type { Agents } from "./agents.ts";
import type { Projects } from "./projects.ts";
import type { Tabs } from "./tabs.ts";

/** What starting and stopping an agent works with. */
export interface Parts extends AgentParts {
  install: Install;
  loginShell: LoginShell;
  settings: Settings;
  sheets: Sheets;
  projects: Projects;
  agents: Agents;
  tabs: Tabs;
  /** Whether anything waits on usage figures. */
  watchesUsage(): boolean;
}
