/** The options of `pond new` that choose what an agent runs as. */
import type { Choices } from "../../core/agents/views.ts";
import type { Invocation, Option } from "../../core/callers/subcommand.ts";
import { refusal } from "../../core/refusals.ts";
import { AGENT_MODES, type AgentMode } from "../../core/settings/permission_modes.ts";
import { OFFERED } from "./clis.ts";

const ids = OFFERED.map(({ id }) => id);
const efforts = [...new Set(OFFERED.flatMap(({ efforts }) => efforts))];

export const CHOICE_OPTIONS: Record<string, Option> = {
  "--cli": { value: "CLI", about: `The agent's CLI: ${ids.join(", ")}`, words: ids },
  "--model": {
    value: "M",
    about: "A model, by any name that the CLI knows",
    words: OFFERED.flatMap(({ models }) => models),
  },
  "--effort": { value: "E", about: `How hard it thinks: ${efforts.join(", ")}`, words: efforts },
  "--mode": {
    value: "MODE",
    about: `What the CLI asks you: ${AGENT_MODES.join(", ")}`,
    words: AGENT_MODES,
  },
  "--contained": { about: "Let the kernel keep it in its worktree" },
  "--no-contained": { about: "Do not, even if the project would" },
};

export function choicesOf({ value, has }: Invocation): Choices {
  if (has("--contained") && has("--no-contained")) {
    throw refusal("bad-argument", "Only one of --contained and --no-contained can be given.");
  }
  return {
    cli: value("--cli"),
    model: value("--model"),
    effort: value("--effort"),
    mode: value("--mode") as AgentMode | undefined,
    contained: has("--no-contained") ? false : has("--contained") || undefined,
  };
}
