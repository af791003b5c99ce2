import { computerMcp } from "../../features/computer/cli.ts";
import { doctor } from "../doctor/cli.ts";
import {
  archive,
  list,
  newAgent,
  read,
  restore,
  resume,
  send,
  stop,
  wait,
} from "./agent_commands.ts";
import { hook, mcp } from "./claude_entries.ts";
import { completions } from "./completions/subcommand.ts";
import { daemon } from "./daemon_commands.ts";
import { friends, openInvite, tasks, usage } from "../../features/friends/cli.ts";
import { service } from "./service.ts";
import { skill } from "../../features/skills/cli.ts";
import type { Subcommand } from "../../core/callers/subcommand.ts";
import { diff, pullRequest } from "./work_commands.ts";

const FOR_PEOPLE: Record<string, Subcommand> = {
  new: newAgent,
  list,
  wait,
  read,
  send,
  stop,
  resume,
  archive,
  restore,
  diff,
  pr: pullRequest,
  skill,
  friends,
  tasks,
  open: openInvite,
  usage,
  doctor,
  daemon,
  completions: completions(() => FOR_PEOPLE),
};

export const SUBCOMMANDS: Record<string, Subcommand> = {
  ...FOR_PEOPLE,
  mcp,
  "computer-mcp": computerMcp,
  hook,
  service,
};
