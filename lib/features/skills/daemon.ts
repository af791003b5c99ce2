import { discard } from "../../base/files.ts";
import type { Agent, Hooks } from "../../core/agents/agent.ts";
import type { Feature } from "../../core/feature.ts";
import { checkTool } from "./check_tool.ts";
import { skillCommands } from "./commands.ts";
import { projectWork } from "./folders.ts";
import type { SkillsHost } from "./host.ts";
import { findMention } from "./names.ts";
import { outputIn } from "./output.ts";
import { refusal } from "./refusals.ts";
import { skillNames } from "./store.ts";
import { SkillUses } from "./use.ts";

export function skillsFeature(host: SkillsHost) {
  const { feed, home, steering } = host;
  const uses = new SkillUses(host);
  const hasSkill = (agent: Agent) => uses.nameOf(agent) !== null;

  const hooks: Partial<Hooks> = {
    beforeLaunch(agent, plan) {
      // A CLI is told this once, and a skill may be activated later.
      plan.containment?.files.read.push(projectWork(home, plan.containment.worktree));
      return uses.reopen(agent, plan);
    },
    runEnded: (_, plan) => uses.close(plan),

    /** A `#name` in text from anyone but the owner is ordinary text. */
    async prompt(agent, { text, asker }) {
      const name = findMention(text, await skillNames(home));
      const isOwners = name &&
        agent.live?.run.submissions.take((submitted) => findMention(submitted, [name]) !== null);
      return isOwners ? uses.activate(agent, { name, asker: { ...asker, key: "owner" } }) : null;
    },

    async toolCall(agent, call) {
      await uses.refresh(agent);
      const use = uses.of(agent);
      const blocked = hasSkill(agent) ? { refusal: refusal("skill-blocked").message } : {};
      const verdict = use ? checkTool(call, { ...use, steering }) : blocked;
      if (verdict.refusal) {
        feed.add(agent.id, "refusal", `A tool call was refused: ${verdict.refusal}`);
      }
      return verdict;
    },

    losses: async (agent) => ({
      label: "Output of skills",
      items: (await outputIn(host, agent.worktree))
        .flatMap(({ name, files, replaced }) => [
          ...replaced.map((path) => `${name}: your ${path} from before it was replaced`),
          ...files.map(({ path }) => `${name}: ${path}`),
        ]),
    }),

    async deleting(agent) {
      await discard(projectWork(home, agent.worktree));
      await uses.sealed.setActive(agent.id, undefined);
    },
  };

  const feature = {
    commands: skillCommands(host, uses),
    hooks,
    agentState: (agent) => ({ skill: uses.view(agent) }),
  } satisfies Feature;
  return { ...feature, hasSkill };
}
