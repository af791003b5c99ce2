import type { JSX } from "preact";
import type { Group } from "../../../lib/features/friends/api.ts";
import { MAX_PROJECTS } from "../../../lib/features/friends/tasks/limits.ts";
import { MAX_MEMBERS } from "../../../lib/protocol/wire/limits.ts";
import type { Action } from "../../model/action.ts";
import { state } from "../../model/state.ts";
import { oneLine, plural, shortenHome } from "../../model/words.ts";
import { IconButton } from "../../parts/icon_button.tsx";
import { Icon } from "../../parts/icon.tsx";
import { openMenu } from "../../parts/menu.tsx";
import { Section, Setting, SwitchSetting } from "../../settings/controls.tsx";
import { ActionButton } from "../action_button.tsx";
import { offlineReason } from "../connection.tsx";
import * as actions from "../group_actions.ts";
import { Bar } from "../inbox/bars.tsx";
import { UnsentList } from "../inbox/news.tsx";
import { friends, isMe } from "../model.ts";
import { blockAction, COPY_INVITE, unblockAction } from "../people_actions.ts";
import { showInbox } from "../tasks.ts";
import { GROUP_STATES, remedyFor } from "../trouble.ts";
import { PersonRow } from "./people.tsx";
import { Problems } from "./problems.tsx";
import { Subpage } from "./subpage.tsx";
import { ModeChoice, TakeSettings } from "./take_mode.tsx";

export function GroupPage({ group }: { group: Group }): JSX.Element {
  const remedy = remedyFor(group);
  const standing = offlineReason() ? "Offline" : GROUP_STATES[group.status];
  return (
    <Subpage
      trail={[["settings", "Settings"], ["friends", "Friends"]]}
      title={oneLine(group.name)}
      aside={
        <>
          <p class="faint" role="status">
            {standing}
            {group.unsent > 0 && `, ${plural(group.unsent, "change")} to send`}
          </p>
          <button type="button" class="button" onClick={() => showInbox(group.id)}>
            Show tasks
          </button>
        </>
      }
    >
      {remedy && (
        <Bar icon="alert">
          <b>{GROUP_STATES[group.status]}.</b> {remedy}
        </Bar>
      )}
      <UnsentList group={group} />
      <TakeSettings group={group} />
      <Projects group={group} />
      <Members group={group} />
      <Section title="Agents">
        <SwitchSetting
          label="Agents may post tasks"
          hint="Each post shows as a card in your Inbox, and is sent only if you click Post."
          on={group.agentsMayPost}
          onToggle={actions.agentsAction(group).run}
        />
      </Section>
      <Problems problems={friends.value.problems.filter((found) => found.group === group.id)} />
      <Section title="Membership">
        <Setting label="Leave the group" hint="Its tasks leave your Inbox. Your agents stay.">
          <ActionButton action={actions.leaveAction(group)} />
        </Setting>
      </Section>
    </Subpage>
  );
}

function MenuButton({ label, items }: { label: string; items: Action[] }): JSX.Element {
  return (
    <button
      type="button"
      class="button"
      aria-haspopup="menu"
      onClick={(event) => openMenu(event, items)}
    >
      {label} <Icon name="down" size={12} />
    </button>
  );
}

function Projects({ group }: { group: Group }): JSX.Element {
  const isAdmin = isMe(group.admin);
  const links = group.projects.length < MAX_PROJECTS ? actions.linkActions(group) : null;
  return (
    <Section title="Linked projects">
      {group.projects.map((project) => {
        const { key, repo } = project;
        const { label, run } = actions.unlinkAction(group, project);
        return (
          <div key={key} class="setting">
            <div class="setting-words">
              <h3>{oneLine(key)}</h3>
              <p class={repo ? "faint" : "attention"}>
                {repo
                  ? `Your clone: ${oneLine(shortenHome(repo, state.value.userHome))}`
                  : "You have no clone. Clone it, and add it in Settings."}
              </p>
            </div>
            <ModeChoice group={group} scope={{ project: key }} name={oneLine(project.name)} />
            {isAdmin && <IconButton icon="close" label={label} onClick={run} />}
          </div>
        );
      })}
      {isAdmin && (
        <Setting
          label="Link a project"
          hint={!links
            ? `A group can have ${MAX_PROJECTS}. Unlink one first.`
            : links.length > 0
            ? "Each member's Pond finds their own clone by its remote."
            : "To link another, first add it in Settings."}
        >
          {!!links?.length && <MenuButton label="Link" items={links} />}
        </Setting>
      )}
      {!isAdmin && group.projects.length === 0 && (
        <p class="setting faint">None yet. Ask the group's admin to link one.</p>
      )}
    </Section>
  );
}

function Members({ group }: { group: Group }): JSX.Element {
  const isAdmin = isMe(group.admin);
  const adds = group.members.length < MAX_MEMBERS ? actions.addActions(group) : null;
  return (
    <Section title="Members">
      {group.members.map((member) => {
        const { id, friend, blocked } = member;
        const name = oneLine(member.name);
        const notes = [
          isMe(id) && "You",
          id === group.admin && "Admin",
          blocked ? "Blocked" : !isMe(id) && !friend && "Not among your friends",
        ];
        const again = { ...actions.addAction(group, member), label: `Add ${name} again, if stuck` };
        const items = [
          ...isAdmin ? [actions.removeAction(group, member), ...friend ? [again] : []] : [],
          blocked ? unblockAction(member) : blockAction(member),
        ];
        return (
          <PersonRow
            key={id}
            person={member}
            hint={notes.filter(Boolean).join(" · ")}
            asleep={blocked}
          >
            {!isMe(id) && !blocked && (
              <ModeChoice group={group} scope={{ member: id }} name={name} />
            )}
            {!isMe(id) && (
              <IconButton
                icon="more"
                label={`More for ${name}`}
                onClick={(event) => openMenu(event, items)}
              />
            )}
          </PersonRow>
        );
      })}
      {isAdmin && (
        <Setting
          label="Add a member"
          hint={!adds
            ? `A group can have ${MAX_MEMBERS}. Remove one first.`
            : adds.length > 0
            ? "They see the tasks that are posted from then on."
            : "Only a friend can be added. Invite one first."}
        >
          {adds && (adds.length > 0
            ? <MenuButton label="Add" items={adds} />
            : <ActionButton action={COPY_INVITE} />)}
        </Setting>
      )}
    </Section>
  );
}
