import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { copyText } from "../link/host.ts";
import type { Action } from "../model/action.ts";
import { whileBusy } from "../model/busy.ts";
import { page, show } from "../model/navigation.ts";
import { attempt, note } from "../model/toasts.ts";
import { oneLine, plural } from "../model/words.ts";
import { library, removeSkill } from "./library.ts";
import { copyOutput, newFiles, outputs } from "./outputs.ts";

export function copyMention(name: string): void {
  copyText(`#${name}`);
  note("Copied. Paste it into a prompt.");
}

/** The daemon asks first, and offers to clear the context. */
export function endSkill({ id }: AgentState): void {
  attempt(whileBusy(id, "Ending the skill…", () => call("skill.end", { id })));
}

export function skillActions(agent: AgentState | undefined): Action[] {
  const goToSkills = () => show({ kind: "skills" });
  const listed = page.value.kind === "skills" ? library.value.value?.skills ?? [] : [];
  return [
    { id: "skills", label: "Go to Skills", icon: "hash", run: goToSkills },
    { id: "add-skill", label: "Add a skill…", icon: "plus", run: goToSkills },
    ...listed.map(({ name }): Action => ({
      id: `remove-skill-${name}`,
      label: `Remove skill #${oneLine(name)}…`,
      icon: "trash",
      run: () => removeSkill(name),
    })),
    ...agent ? agentSkillActions(agent) : [],
  ];
}

function agentSkillActions(agent: AgentState): Action[] {
  const actions = (outputs.value[agent.id]?.value ?? []).flatMap((output): Action[] => {
    const files = newFiles(output);
    return files.length === 0 ? [] : [{
      id: `copy-output-${output.name}`,
      label: `Copy ${plural(files.length, "new file")} of #${output.name} into the project`,
      icon: "copy",
      run: () => copyOutput(agent.id, output.name, files),
    }];
  });
  if (!agent.skill) return actions;
  const run = () => endSkill(agent);
  return [{ id: "end-skill", label: "End skill…", icon: "shield", run }, ...actions];
}
