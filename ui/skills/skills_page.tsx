import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { windowFocused } from "../model/appearance.ts";
import { Icon } from "../parts/icon.tsx";
import { Section } from "../settings/controls.tsx";
import { AddSkill } from "./add_skill.tsx";
import { library, readLibrary } from "./library.ts";
import { SkillRow } from "./skill_row.tsx";

export function SkillsPage(): JSX.Element {
  const { value } = library.value;
  // `pond skill` changes the list, and a package manager the sandbox, behind the daemon's back.
  useEffect(() => void readLibrary(), [windowFocused.value]);
  return (
    <>
      <header class="page-header">
        <h1>Skills</h1>
        <p class="spacer clip faint">
          Type <code>#name</code> in a prompt to use one.
        </p>
      </header>
      <div class="page-body settings">
        <Section title="Add skills">
          <AddSkill />
        </Section>
        {value && <SandboxCard sandbox={value.sandbox} advice={value.advice} />}
        <Section title="Installed">
          <Installed />
        </Section>
      </div>
    </>
  );
}

function Installed(): JSX.Element {
  const { value, failure } = library.value;
  if (failure) {
    return (
      <div class="setting">
        <p class="setting-words failure" role="alert">{failure}</p>
        <button type="button" class="button" onClick={readLibrary}>Try again</button>
      </div>
    );
  }
  if (!value) return <p class="setting faint">Reading your skills and trying the sandbox…</p>;
  if (value.skills.length === 0) {
    return (
      <p class="setting faint">
        No skills yet. Add one above: a skill is a folder with a SKILL.md in it.
      </p>
    );
  }
  return <>{value.skills.map((skill) => <SkillRow key={skill.name} skill={skill} />)}</>;
}

function SandboxCard(
  { sandbox, advice = "" }: { sandbox: string | null; advice?: string },
): JSX.Element {
  if (sandbox) {
    return (
      <div class="skill-card good">
        <Icon name="shield" size={20} />
        <div>
          <h2>The sandbox works here, with {sandbox}</h2>
          <p>
            While a skill is active, the agent's commands have no network and nothing of your home
            folder. It can still read and edit the project.
          </p>
        </div>
      </div>
    );
  }
  return (
    <div class="skill-card attention">
      <Icon name="alert" size={20} />
      <div>
        <h2>No sandbox works here</h2>
        <p>
          A skill could read your keys and reach the network, so Pond asks before each use.{" "}
          {advice.split("`").map((part, index) =>
            index % 2 ? <code key={index}>{part}</code> : part
          )}
        </p>
      </div>
      <button type="button" class="button" onClick={readLibrary}>Check again</button>
    </div>
  );
}
