import type { JSX } from "preact";
import type { Notice } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import type { Action } from "../model/action.ts";
import { state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";
import { IconButton } from "./icon_button.tsx";
import { Icon } from "./icon.tsx";

const REMEDIES = {
  "restart": { label: "Restart Pond", command: "daemon.restart" },
  "retry-keyring": { label: "Try the keyring again", command: "settings.reload" },
} as const;

export function noticeAction({ id, action }: Notice): Action | null {
  const remedy = action && REMEDIES[action];
  if (!remedy) return null;
  const run = () => attempt(call(remedy.command, {}));
  return { id: `notice-${id}`, label: remedy.label, icon: "alert", run };
}

export function Notices(): JSX.Element {
  return (
    <div role="status">
      {state.value.notices.map((notice) => {
        const action = noticeAction(notice);
        return (
          <div key={notice.id} class={notice.isNews ? "bar" : "bar warning"}>
            <Icon name={notice.isNews ? "pond" : "alert"} />
            <p>{notice.text}</p>
            {action && (
              <button type="button" class="button" onClick={action.run}>{action.label}</button>
            )}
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
