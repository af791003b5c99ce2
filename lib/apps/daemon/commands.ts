import type { Commands } from "./api.ts";
import { BROWSER_COMMANDS } from "./commands/browser.ts";
import { COMPUTER_COMMANDS } from "./commands/computer.ts";
import { CORE_COMMANDS } from "./commands/core.ts";
import { DOCTOR_COMMANDS } from "./commands/doctor.ts";
import { FRIENDS_COMMANDS } from "./commands/friends.ts";
import type { Rows } from "./commands/row.ts";
import { SKILL_COMMANDS } from "./commands/skills.ts";
import { WORK_COMMANDS } from "./commands/work.ts";

/** Every request that the daemon serves: its arguments, who may make it, and its handler. */
export const COMMANDS: Rows<Commands> = {
  ...CORE_COMMANDS,
  ...WORK_COMMANDS,
  ...SKILL_COMMANDS,
  ...BROWSER_COMMANDS,
  ...COMPUTER_COMMANDS,
  ...DOCTOR_COMMANDS,
  ...FRIENDS_COMMANDS,
};
