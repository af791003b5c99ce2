import * as z from "zod";
import type { SkillCommands } from "../api.ts";
import * as checked from "../../../base/text/checked.ts";
import * as skills from "../handlers/skills.ts";
import { AGENT, anAgent, none, owners, type Rows } from "./row.ts";

const name = checked.Slug;

/** `pond skill` needs none of these: it works on the folder, as anyone who could edit it can. */
export const SKILL_COMMANDS: Rows<SkillCommands> = {
  "skill.list": owners("list skills", none, skills.list),
  "skill.add": owners(
    "add a skill",
    z.object({ source: checked.PartialPath.trim().min(1, "is empty") }),
    skills.add,
  ),
  "skill.remove": owners("remove a skill", z.object({ name }), skills.remove),
  "skill.end": owners("end a skill", anAgent, skills.end),
  "skill.output": owners("list a skill's output", anAgent, skills.output),
  "skill.copy": owners(
    "copy a skill's output",
    anAgent.extend({
      name,
      path: checked.InnerPath,
      to: checked.InnerPath.optional(),
      replace: z.boolean().optional(),
    }),
    skills.copy,
  ),

  "self.prompt": {
    wants: "activate a skill",
    access: AGENT,
    quiet: true,
    args: z.object({ text: z.string() }),
    run: skills.prompt,
  },
  "self.tool": {
    wants: "use a tool",
    access: AGENT,
    quiet: true,
    args: z.object({
      tool: z.string(),
      input: z.record(z.string(), z.unknown()),
      cwd: z.string(),
      session: z.string(),
    }),
    run: skills.tool,
  },
  "self.servers.next": {
    wants: "follow its skill's servers",
    access: AGENT,
    quiet: true,
    args: z.object({ after: z.string().nullable() }),
    run: skills.nextServers,
  },
  "self.servers.started": {
    wants: "report its skill's servers",
    access: AGENT,
    quiet: true,
    args: z.object({
      use: z.string(),
      tools: z.array(z.string().startsWith("mcp__pond__skill_")),
      failed: z.int(),
    }),
    run: skills.serversStarted,
  },
};
