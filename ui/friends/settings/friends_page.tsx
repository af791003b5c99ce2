import type { JSX } from "preact";
import { state } from "../../model/state.ts";
import { oneLine, plural, shortenHome } from "../../model/words.ts";
import { Section, Setting, Switch, SwitchSetting } from "../../settings/controls.tsx";
import { ActionButton } from "../action_button.tsx";
import { ConnectionWord, offlineReason, usageWait } from "../connection.tsx";
import { NEW_GROUP, settingsAction } from "../group_actions.ts";
import { friends, NEEDS_KEYRING } from "../model.ts";
import { CLEAR_USAGE, reportsAction, RETRY, syncAction, TURN_OFF } from "../people_actions.ts";
import { GROUP_STATES, remedyFor } from "../trouble.ts";
import { People } from "./people.tsx";
import { Problems } from "./problems.tsx";
import { RelayForm } from "./relay_form.tsx";
import { Subpage } from "./subpage.tsx";

export function FriendsPage(): JSX.Element {
  const { on, needsKeyring, me, relay, problems } = friends.value;
  const offline = offlineReason();
  return (
    <Subpage trail={[["settings", "Settings"]]} title="Friends">
      <Section title="Connection">
        {on
          ? (
            <Setting
              label="Friends is on"
              hint={offline ?? "All that it sends is sealed here first."}
            >
              <ConnectionWord />
              {offline && <ActionButton action={RETRY} />}
              <ActionButton action={TURN_OFF} />
            </Setting>
          )
          : needsKeyring
          ? <Setting label={NEEDS_KEYRING.title} hint={NEEDS_KEYRING.text}>{null}</Setting>
          : (
            <Setting
              label="Friends is off"
              hint="It shares tasks between people's own Ponds, through a relay that cannot read them. Your agents run only here, on your own sign-in, and a friend can never type into, steer or stop one. While it is off, Pond connects to no relay."
            >
              {null}
            </Setting>
          )}
        {!needsKeyring && <RelayForm key={`${me?.name} ${relay}`} />}
      </Section>
      {me && (
        <>
          <People />
          <Groups />
          <Agents />
          <Sync />
          <Problems problems={problems} />
        </>
      )}
    </Subpage>
  );
}

function Groups(): JSX.Element {
  return (
    <Section title="Groups">
      {friends.value.groups.map((group) => (
        <Setting
          key={group.id}
          label={oneLine(group.name)}
          hint={`${plural(group.members.length, "member")}, ${
            plural(group.projects.length, "project")
          }`}
        >
          {remedyFor(group) && <span class="attention">{GROUP_STATES[group.status]}</span>}
          <ActionButton action={settingsAction(group)} inRow />
        </Setting>
      ))}
      <Setting label="Make a group" hint="Its members post tasks and take each other's.">
        <ActionButton action={NEW_GROUP} />
      </Setting>
    </Section>
  );
}

function Agents(): JSX.Element {
  const wait = usageWait();
  return (
    <Section title="Your agents">
      <SwitchSetting
        label="Share their reports"
        hint="An agent on a task tells everyone in its group its progress and summary. Activity shows you each."
        on={friends.value.reports}
        onToggle={reportsAction().run}
      />
      {wait && (
        <Setting label="Usage" hint={wait}>
          <ActionButton action={CLEAR_USAGE} />
        </Setting>
      )}
    </Section>
  );
}

function Sync(): JSX.Element {
  const { projects, userHome } = state.value;
  return (
    <Section title="Sync with GitHub" detail="Code travels only through your own remote">
      {projects.map((project) => (
        <Setting
          key={project.repo}
          label={oneLine(project.name)}
          hint={oneLine(shortenHome(project.repo, userHome))}
        >
          <Switch
            label={`Sync with GitHub for ${oneLine(project.name)}`}
            on={friends.value.sync.includes(project.repo)}
            onToggle={syncAction(project).run}
          />
        </Setting>
      ))}
      {projects.length === 0 && <p class="setting faint">No projects yet. Add one in Settings.</p>}
    </Section>
  );
}
