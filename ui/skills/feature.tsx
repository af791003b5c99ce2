/** It is there on every tab, so it also reads the output that decides whether Skill has one. */
import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { currentTab } from "../model/navigation.ts";
import type { Feature } from "../model/registry.ts";
import { leadsTo, Place } from "../sidebar/place.tsx";
import { hasSkillTab, outputCount, useOutput } from "./outputs.ts";
import { skillActions } from "./skill_actions.ts";
import { SkillBar, SkillChip, SkillMark } from "./skill_sign.tsx";
import { SkillTab } from "./skill_tab.tsx";
import { SkillsPage } from "./skills_page.tsx";

function UnderPanel({ agent }: { agent: AgentState }): JSX.Element | null {
  useOutput(agent);
  return currentTab(agent).key === "skill" ? null : <SkillBar agent={agent} />;
}

export const skillsFeature: Feature = {
  pages: { skills: { View: SkillsPage } },
  tabs: (agent) =>
    !hasSkillTab(agent) ? [] : [{
      key: "skill",
      label: "Skill",
      icon: "hash",
      rank: 50,
      View: SkillTab,
      sign: outputCount(agent.id),
    }],
  actions: { tools: skillActions },
  parts: {
    sidebarBottom: () => <Place icon="hash" {...leadsTo("skills")}>Skills</Place>,
    headerChips: (agent) => <SkillChip agent={agent} />,
    underPanel: (agent) => <UnderPanel agent={agent} />,
    cardMarks: ({ skill }) => skill && <SkillMark skill={skill} />,
  },
};
