import type { Install } from "../../os/install/install.ts";
import type { LoginShell } from "../../os/process/login_shell.ts";
import type { Settings } from "../settings/settings.ts";
import type { Sheets } from "../sheets/sheets.ts";
import type { SteeringFiles } from "../worktrees/steering/files.ts";
import type { AgentHost } from "./agent.ts";
import type { Agents } from "./agents.ts";
import type { Projects } from "./projects.ts";
import type { PromptQueues } from "./prompt_queues.ts";
import type { Tabs } from "./tabs.ts";
import type { Uploads } from "./uploads.ts";

/** What making, starting and stopping an agent work with. Features get a `Lifecycle` instead. */
export interface LifecycleHost extends AgentHost {
  install: Install;
  loginShell: LoginShell;
  settings: Settings;
  sheets: Sheets;
  steering: SteeringFiles;
  projects: Projects;
  agents: Agents;
  queues: PromptQueues;
  tabs: Tabs;
  uploads: Uploads;
}
