import type { JSX } from "preact";
import type { Notice } from "../../lib/apps/daemon/api.ts";
import { UPGRADED } from "../../lib/core/settings/notice.ts";
import { call } from "../link/daemon.ts";
import type { Action } from "../model/action.ts";
import { state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { IconButton } from "./icon_button.tsx";
import { Icon } from "./icon.tsx";

const REMEDIES = {
  "restart": { label: "Restart Pond", command: "daemon.restart" },
  "retry-keyring": { label: "Try the keyring again", command: "settings.reload" },
  "choose-key": { label: "Review the key", command: "settings.chooseKey" },
} as const;

export function noticeActions({ id, action, otherAction }: Notice): Action[] {
  return [action, otherAction].flatMap((name) => name ?? []).map((name) => {
    const { label, command } = REMEDIES[name];
    const run = () => attempt(call(command, {}));
    return { id: `notice-${id}-${name}`, label, icon: "alert", run };
  });
}

function upgradeText(): string {
  return state.value.notifies
    ? UPGRADED.text
    : `${UPGRADED.text} Until then there are no notifications.`;
}

export function Notices(): JSX.Element {
  return (
    <div role="status">
      {state.value.notices.map((notice) => {
        const actions = noticeActions(notice);
        return (
          <div key={notice.id} class={notice.isNews ? "bar" : "bar warning"}>
            <Icon name={notice.isNews ? "pond" : "alert"} />
            {/* This one comes from the older daemon, whose words may say less. */}
            <p>{notice.id === UPGRADED.id ? upgradeText() : notice.text}</p>
            {actions.map(({ id, label, run }) => (
              <button key={id} type="button" class="button" onClick={run}>{label}</button>
            ))}
            {notice.dismissible && (
              <IconButton
                icon="close"
                label="Dismiss notice"
                onClick={() => attempt(call("notice.dismiss", { id: notice.id }))}
              />
            )}
          </div>
        );
      })}
    </div>
  );
}
