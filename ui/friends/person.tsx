/** How a person is drawn, and what a click on their blob shows. */
import type { JSX } from "preact";
import type { FriendInfo } from "../../lib/features/friends/service/types.ts";
import { closeOverlay } from "../model/navigation.ts";
import { oneLine } from "../model/words.ts";
import { BlobShape } from "../parts/blob.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { friends, listOf, standingOf } from "./model.ts";
import { tasks } from "./tasks.ts";

const LOOKS = 20;
const TASKS_SHOWN = 5;

/** Its look follows from the id, so it is the same in every Pond. It never moves. */
export function PersonBlob(
  { id, size, asleep }: { id: string; size: number; asleep?: boolean },
): JSX.Element {
  const look = [...id].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % LOOKS;
  return <BlobShape look={look} status={asleep ? "stopped" : "idle"} size={size} />;
}

export function SafetyCode({ code }: { code: string }): JSX.Element {
  return (
    <code class="safety-code">
      {code.split(" ").map((digits, i) => <span key={i}>{`${digits} `}</span>)}
    </code>
  );
}

/** It informs, and offers nothing. */
export function PersonDialog({ friend }: { friend: FriendInfo }): JSX.Element {
  const name = oneLine(friend.name);
  const shared = friends.value.groups.filter(({ members }) =>
    members.some(({ id }) => id === friend.id)
  );
  const taken = (tasks.value ?? []).filter(({ status, taker }) =>
    status === "taken" && taker === friend.id
  );
  return (
    <Dialog label={name} class="person" onClose={closeOverlay}>
      <header class="dialog-header">
        <PersonBlob id={friend.id} size={40} asleep={friend.stage !== "friend"} />
        <div class="spacer person-name">
          <h2>{name}</h2>
          <p class="faint">{standingOf(friend)}</p>
        </div>
        <IconButton icon="close" label="Close" onClick={closeOverlay} />
      </header>
      <dl class="dialog-body">
        <dt>Groups</dt>
        <dd>{listOf(shared.map(({ name }) => oneLine(name))) || "None that you share"}</dd>
        <dt>Working on</dt>
        <dd>
          {taken.slice(0, TASKS_SHOWN).map(({ title }, i) => (
            <p key={i} class="clip">{oneLine(title)}</p>
          ))}
          {taken.length > TASKS_SHOWN && `and ${taken.length - TASKS_SHOWN} more`}
          {taken.length === 0 && "No task of your groups"}
        </dd>
        <dt>Safety code</dt>
        <dd>
          <SafetyCode code={friend.safetyCode} />
        </dd>
      </dl>
    </Dialog>
  );
}
