/** Why tasks are not moving: the connection, a stuck group, and Auto's waits. */
import type { ComponentChildren, JSX } from "preact";
import type { Group } from "../../../lib/features/friends/api.ts";
import type { ButtonAction } from "../../model/action.ts";
import { Icon } from "../../parts/icon.tsx";
import type { IconName } from "../../style/icons.ts";
import { ActionButton } from "../action_button.tsx";
import { offlineReason, usageWait } from "../connection.tsx";
import { settingsAction } from "../group_actions.ts";
import { CLEAR_USAGE, RETRY } from "../people_actions.ts";
import { GROUP_STATES, remedyFor } from "../trouble.ts";

interface BarProps {
  icon: IconName;
  action?: ButtonAction;
  children: ComponentChildren;
}

export function Bar({ icon, action, children }: BarProps): JSX.Element {
  return (
    <div class={icon === "alert" ? "bar warning" : "bar"}>
      <Icon name={icon} />
      <p>{children}</p>
      {action && <ActionButton action={action} />}
    </div>
  );
}

export function InboxBars({ group }: { group?: Group }): JSX.Element {
  const offline = offlineReason();
  const remedy = group && remedyFor(group);
  const usage = group?.auto.length ? usageWait() : null;
  return (
    <div class="inbox-bars" role="status">
      {offline && (
        <Bar icon="alert" action={RETRY}>
          <b>Offline.</b> {offline}
        </Bar>
      )}
      {remedy && (
        <Bar icon="alert" action={settingsAction(group)}>
          <b>{GROUP_STATES[group.status]}.</b> {remedy} Until then nothing is sent or taken.
        </Bar>
      )}
      {usage
        ? <Bar icon="clock" action={CLEAR_USAGE}>{usage}</Bar>
        : group?.autoWaits && (
          <Bar icon="clock" action={settingsAction(group)}>{group.autoWaits}</Bar>
        )}
    </div>
  );
}
