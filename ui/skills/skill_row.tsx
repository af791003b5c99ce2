import type { ComponentChild, JSX } from "preact";
import type { SkillInfo } from "../../lib/features/skills/skill.ts";
import type { DamagedSkill } from "../../lib/features/skills/store.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { showAgent } from "../model/navigation.ts";
import { agents } from "../model/state.ts";
import { fileSize, oneLine, plural } from "../model/words.ts";
import { Blob } from "../parts/blob.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { removeSkill } from "./library.ts";
import { copyMention } from "./skill_actions.ts";

const WHY_IGNORED: Record<SkillInfo["ignored"][number], string> = {
  "hooks": "Its hooks, which would run commands that nobody asked for.",
  "allowed-tools": "Its allowed-tools list, which would skip the agent's questions to you.",
  "inline-shell": "Its inline shell, which would run as the skill loads. It stays plain text.",
  "servers": "Those of its MCP servers that are remote, malformed or past the limit.",
};

export function SkillRow({ skill }: { skill: SkillInfo | DamagedSkill }): JSX.Element {
  const name = oneLine(skill.name);
  const users = agents.value.filter((agent) => agent.skill?.name === skill.name);
  return (
    <article class="setting skill" aria-label={`#${name}`}>
      <header>
        <h3 class="clip">#{name}</h3>
        {"problem" in skill ? <span class="spacer danger">Damaged</span> : (
          <>
            <span class="spacer faint">
              {plural(skill.files, "file")} · {fileSize(Math.max(skill.bytes, 1000))}
            </span>
            <IconButton icon="copy" label={`Copy #${name}`} onClick={() => copyMention(name)} />
          </>
        )}
        <IconButton
          icon="trash"
          label={`Remove #${name}`}
          onClick={() => removeSkill(skill.name)}
        />
      </header>
      <p class="muted">
        {"problem" in skill
          ? `Pond cannot read its copy. Add it again, or remove it. (${skill.problem})`
          : skill.description || "It does not describe itself."}
      </p>
      <dl>
        {"ignored" in skill && (
          <>
            <Facts label="Needs" items={skill.compatibility ? [skill.compatibility] : []} />
            <Facts label="Ignored" items={skill.ignored.map((what) => WHY_IGNORED[what])} />
            <Facts
              label="MCP servers"
              items={skill.servers.map(({ name, command, args }) => (
                <code key={name}>{oneLine(`${name}: ${[command, ...args].join(" ")}`)}</code>
              ))}
            />
          </>
        )}
        <Facts
          label="Active in"
          items={users.map((agent) => (
            <button
              key={agent.id}
              type="button"
              class="chip"
              onClick={() => showAgent(agent.id, "skill")}
            >
              <Blob agent={agent} size={16} />
              <span class="clip">{visible(agent.title)}</span>
            </button>
          ))}
        />
      </dl>
    </article>
  );
}

function Facts({ label, items }: { label: string; items: ComponentChild[] }): JSX.Element | null {
  if (items.length === 0) return null;
  return (
    <div>
      <dt class="faint">{label}</dt>
      {items.map((item, i) => <dd key={i}>{item}</dd>)}
    </div>
  );
}
