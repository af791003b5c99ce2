import * as z from "zod";
import type { ComputerCommands } from "../api.ts";
import * as computer from "../handlers/computer.ts";
import { AGENT, anAgent, none, owners, type Rows } from "./row.ts";

export const COMPUTER_COMMANDS: Rows<ComputerCommands> = {
  "computer.start": { wants: "use the computer", access: AGENT, args: none, run: computer.start },
  "computer.frame": owners("see an agent's screen", anAgent, computer.frame),
  "computer.stop": owners("stop an agent's computer use", anAgent, computer.stop),
  "settings.computerUse": owners(
    "turn computer use on or off",
    z.object({ enabled: z.boolean() }),
    computer.setEnabled,
  ),
};
