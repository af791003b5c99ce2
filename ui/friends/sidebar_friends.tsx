import type { JSX } from "preact";
import { oneLine } from "../model/words.ts";
import { leadsTo, Place } from "../sidebar/place.tsx";
import { friends, inboxCount, openDialog } from "./model.ts";
import { COPY_INVITE } from "./people_actions.ts";
import { PersonBlob } from "./person.tsx";

export function InboxPlace(): JSX.Element | null {
  if (!friends.value.on) return null;
  return (
    <Place icon="inbox" chord="i" {...leadsTo("inbox")}>
      Inbox {inboxCount.value > 0 && <span class="badge calm">{inboxCount.value}</span>}
      {friends.value.connection.state === "offline" && (
        <span class="place-note faint">
          Offline
        </span>
      )}
    </Place>
  );
}

export function SidebarFriends(): JSX.Element | null {
  if (!friends.value.on) return null;
  return (
    <section class="sidebar-friends">
      <header class="project-header">
        <h2>Friends</h2>
      </header>
      <div class="friend-blobs">
        {friends.value.friends.map(({ id, name, stage }) => {
          const label = `${oneLine(name)}${stage === "friend" ? "" : ", not yet a friend"}`;
          return (
            <button
              key={id}
              type="button"
              class="friend-blob"
              aria-label={`About ${label}`}
              title={label}
              onClick={() => openDialog({ name: "person", id })}
            >
              <PersonBlob id={id} size={24} asleep={stage !== "friend"} />
            </button>
          );
        })}
      </div>
      <Place icon="link" onClick={COPY_INVITE.run}>{COPY_INVITE.label}</Place>
    </section>
  );
}
