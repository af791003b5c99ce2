/** How an agent shows that a skill is active, and whether its sandbox is on. */
import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { ActiveSkill } from "../../lib/features/skills/api.ts";
import { showAgent } from "../model/navigation.ts";
import { oneLine } from "../model/words.ts";
import { Icon } from "../parts/icon.tsx";
import type { IconName } from "../style/icons.ts";
import { endSkill } from "./skill_actions.ts";

interface Sign {
  icon: IconName;
  tone: "good" | "attention" | "danger" | "faint";
  word: string;
  /** What it means, and what to do. */
  advice: string;
}

export function signOf({ name, state }: ActiveSkill): Sign {
  const mention = `#${oneLine(name)}`;
  const signs: Record<ActiveSkill["state"], Sign> = {
    sandboxed: {
      icon: "shield",
      tone: "good",
      word: "Sandbox on",
      advice: "Commands have no network and nothing of your home folder. The agent can still " +
        "edit the project, so review its changes. This lasts until you end the skill.",
    },
    unsandboxed: {
      icon: "alert",
      tone: "danger",
      word: "No sandbox",
      advice: `${mention} runs with no sandbox, so its commands can read your keys and reach ` +
        "the network. End it, and see Skills for how to install one.",
    },
    blocked: {
      icon: "alert",
      tone: "attention",
      word: "Skill blocked",
      advice: `${mention} has changed, is gone or has no sandbox, so every tool is refused. ` +
        `Type ${mention} in a prompt to use it again, or end it.`,
    },
    stopped: {
      icon: "shield",
      tone: "faint",
      word: "Sandbox on resume",
      advice: "The agent is stopped. The skill and its sandbox come back when you resume it.",
    },
  };
  return signs[state];
}

export function SkillMark({ skill }: { skill: ActiveSkill }): JSX.Element {
  const { icon, tone, word } = signOf(skill);
  return (
    <span class={`mark skill-mark ${tone}`}>
      <Icon name={icon} size={13} />
      <b>{word}</b>
      <span class="clip">#{oneLine(skill.name)}</span>
    </span>
  );
}

/** For the header. It leads to the Skill tab. */
export function SkillChip({ agent: { id, skill } }: { agent: AgentState }): JSX.Element | null {
  if (!skill) return null;
  const { tone, advice } = signOf(skill);
  return (
    <button
      type="button"
      class={`skill-chip ${tone}`}
      title={advice}
      onClick={() => showAgent(id, "skill")}
    >
      <SkillMark skill={skill} />
    </button>
  );
}

/** Shows only while the user has something to put right. */
export function SkillBar({ agent }: { agent: AgentState }): JSX.Element | null {
  const { skill } = agent;
  if (skill?.state !== "blocked" && skill?.state !== "unsandboxed") return null;
  return (
    <div class={skill.state === "blocked" ? "bar warning" : "bar failed"} role="status">
      <Icon name="alert" />
      <p>{signOf(skill).advice}</p>
      <EndSkillButton agent={agent} />
    </div>
  );
}

export function EndSkillButton({ agent }: { agent: AgentState }): JSX.Element {
  return <button type="button" class="button" onClick={() => endSkill(agent)}>End skill…</button>;
}
