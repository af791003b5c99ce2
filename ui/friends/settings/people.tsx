import type { ComponentChildren, JSX } from "preact";
import type { Person } from "../../../lib/features/friends/service/types.ts";
import { MAX_FRIENDS } from "../../../lib/protocol/wire/limits.ts";
import { oneLine } from "../../model/words.ts";
import { Section, Setting } from "../../settings/controls.tsx";
import { ActionButton } from "../action_button.tsx";
import { friends, standingOf } from "../model.ts";
import { COPY_INVITE, friendActions, OPEN_INVITE, unblockAction } from "../people_actions.ts";
import { PersonBlob, SafetyCode } from "../person.tsx";

export function People(): JSX.Element {
  const { friends: all, blocked } = friends.value;
  const waiting = all.filter(({ stage }) => stage !== "friend");
  const added = all.filter(({ stage }) => stage === "friend");
  const isFull = all.length >= MAX_FRIENDS;
  return (
    <>
      {waiting.length > 0 && (
        <Section title="Waiting" detail="Compare the safety code by voice or in person">
          {waiting.map((friend) => (
            <PersonRow key={friend.id} person={friend} hint={standingOf(friend)} asleep>
              <SafetyCode code={friend.safetyCode} />
              {friendActions(friend).map((action) => (
                <ActionButton key={action.id} action={action} inRow />
              ))}
            </PersonRow>
          ))}
        </Section>
      )}
      <Section title="Your friends" detail={`${added.length} of ${MAX_FRIENDS} at most`}>
        {added.map((friend) => (
          <PersonRow
            key={friend.id}
            person={friend}
            hint={friend.refused || friend.untold ? standingOf(friend) : undefined}
          >
            {friendActions(friend).map((action) => (
              <ActionButton key={action.id} action={action} look="quiet" inRow />
            ))}
          </PersonRow>
        ))}
        <Setting
          label="Invite a friend"
          hint={isFull
            ? `You can have up to ${MAX_FRIENDS} friends. Remove one to add another.`
            : "Send the link outside Pond. It works for 48 hours."}
        >
          {!isFull && <ActionButton action={OPEN_INVITE} />}
          {!isFull && <ActionButton action={COPY_INVITE} />}
        </Setting>
      </Section>
      {blocked.length > 0 && (
        <Section
          title="Blocked"
          detail="You see nothing of theirs, and they cannot take your tasks"
        >
          {blocked.map((person) => (
            <PersonRow key={person.id} person={person} asleep>
              <ActionButton action={unblockAction(person)} inRow />
            </PersonRow>
          ))}
        </Section>
      )}
    </>
  );
}

interface RowProps {
  person: Person;
  hint?: string;
  asleep?: boolean;
  children?: ComponentChildren;
}

export function PersonRow({ person, hint, asleep, children }: RowProps): JSX.Element {
  return (
    <div class="setting">
      <PersonBlob id={person.id} size={28} asleep={asleep} />
      <div class="setting-words">
        <h3>{oneLine(person.name)}</h3>
        {hint && <p class="faint">{hint}</p>}
      </div>
      {children}
    </div>
  );
}
