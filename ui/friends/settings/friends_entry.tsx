import type { JSX } from "preact";
import { show } from "../../model/navigation.ts";
import { Section, Setting } from "../../settings/controls.tsx";
import { ConnectionWord } from "../connection.tsx";
import { friends, NEEDS_KEYRING } from "../model.ts";

/** The way from Settings to Settings › Friends. */
export function FriendsEntry(): JSX.Element {
  if (friends.value.needsKeyring) {
    return (
      <Section title="Friends">
        <Setting label={NEEDS_KEYRING.title} hint={NEEDS_KEYRING.text}>{null}</Setting>
      </Section>
    );
  }
  return (
    <Section title="Friends">
      <Setting label="Friends" hint="Share tasks with other people's Ponds, through a relay.">
        <ConnectionWord />
        <button type="button" class="button" onClick={() => show({ kind: "friends" })}>
          {friends.value.on ? "Manage Friends" : "Set up Friends"}
        </button>
      </Setting>
    </Section>
  );
}
