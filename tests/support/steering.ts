import { CLAUDE } from "../../lib/clis/claude/claude.ts";
import { SteeringFiles } from "../../lib/core/worktrees/steering/files.ts";

export const steering = new SteeringFiles([CLAUDE.steering]);
