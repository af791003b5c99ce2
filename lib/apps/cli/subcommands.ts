import type { Subcommand } from "../../core/callers/subcommand.ts";
import { ARCHIVE_SUBCOMMANDS } from "../../features/archive/cli.ts";
import { browserService } from "../../features/browser/cli.ts";
import { computerMcp } from "../../features/computer/cli.ts";
import { containedService } from "../../features/contained/cli.ts";
import { dependencies } from "../../features/dependencies/cli.ts";
import { FRIENDS_SUBCOMMANDS, friendsService } from "../../features/friends/cli.ts";
import { historyService } from "../../features/history/cli.ts";
import { diff } from "../../features/review/cli.ts";
import { pullRequest } from "../../features/ship/cli.ts";
import { skill, skillsService } from "../../features/skills/cli.ts";
import { TURNS_SUBCOMMANDS } from "../../features/turns/cli.ts";
import { updatesService } from "../../features/updates/cli.ts";
import { wholeResult } from "../daemon/older_daemon.ts";
import { doctor } from "../doctor/cli.ts";
import { mcp } from "../mcp/cli.ts";
import { list, newAgent, read, rename, resume, send, stop } from "./agent_commands.ts";
import { CLI_SUBCOMMANDS, loadTranscripts } from "./clis.ts";
import { completions } from "./completions/subcommand.ts";
import { daemon } from "./daemon_commands.ts";
import { queue } from "./queue_command.ts";
import { service } from "./service.ts";
import { events, wait } from "./watch_commands.ts";

const FOR_PEOPLE: Record<string, Subcommand> = {
  new: newAgent,
  list,
  wait,
  events,
  read,
  send,
  queue,
  rename,
  stop,
  resume,
  ...ARCHIVE_SUBCOMMANDS,
  diff,
  ...TURNS_SUBCOMMANDS,
  pr: pullRequest,
  skill,
  ...FRIENDS_SUBCOMMANDS,
  doctor,
  daemon,
  completions: completions(() => FOR_PEOPLE),
};

export const SUBCOMMANDS: Record<string, Subcommand> = {
  ...FOR_PEOPLE,
  mcp: mcp(wholeResult),
  "computer-mcp": computerMcp,
  ...CLI_SUBCOMMANDS,
  dependencies,
  service: service({
    browser: browserService,
    contained: containedService,
    friends: friendsService,
    history: historyService(loadTranscripts),
    skills: skillsService,
    updates: updatesService,
  }),
};
