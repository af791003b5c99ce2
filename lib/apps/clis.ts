import { CLAUDE } from "../clis/claude/claude.ts";
import { CODEX } from "../clis/codex/codex.ts";
import { Clis } from "../core/agents/clis.ts";

export const CLIS = new Clis([CLAUDE, CODEX]);
