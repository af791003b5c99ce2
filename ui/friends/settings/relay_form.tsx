import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import {
  MAX_ADDRESS_LENGTH,
  MAX_NAME_LENGTH,
  MAX_SECRET_LENGTH,
} from "../../../lib/protocol/wire/limits.ts";
import { call, sentence } from "../../link/daemon.ts";
import { ask } from "../../model/sheets.ts";
import { friends } from "../model.ts";
import { TextField } from "../text_field.tsx";

/** The daemon tells the name only while Friends is on. */
let lastName = "";

/** Turns Friends on, or changes its name or relay. Give it both as its `key`. */
export function RelayForm(): JSX.Element {
  const { on, me, relay: saved } = friends.value;
  lastName = me?.name ?? lastName;
  const name = useSignal(lastName);
  const relay = useSignal(saved ?? "");
  const secret = useSignal("");
  const failure = useSignal<string | null>(null);
  const isBusy = useSignal(false);

  const isReady = () =>
    !isBusy.value && name.value.trim() !== "" && relay.value.trim() !== "" &&
    (!on || name.value !== me?.name || relay.value !== saved || secret.value !== "");

  const save = async () => {
    if (!isReady()) return;
    const args = { name: name.value, relay: relay.value.trim(), secret: secret.value || undefined };
    const turnOn = async (moved?: boolean) => {
      await call("friends.turnOn", { ...args, moved });
      secret.value = "";
    };
    [isBusy.value, failure.value] = [true, null];
    await turnOn().catch((error) => {
      if (!sentence(error).includes("same relay")) return void (failure.value = sentence(error));
      ask({
        title: "Is this the same relay, at a new address?",
        body: "Your friends and groups exist only on the relay that you had. Whoever answers at " +
          "the new address is shown your tokens, and could use them at the old one.",
        facts: [
          { label: "Old address", text: saved ?? "Unknown", form: "line" },
          { label: "New address", text: args.relay, form: "line" },
        ],
        grantLabel: "It is the same relay",
        onGrant: () => turnOn(true),
      });
    });
    isBusy.value = false;
  };

  return (
    <form class="setting relay-form" onSubmit={save}>
      <TextField
        label="Your name"
        text={name}
        maxLength={MAX_NAME_LENGTH}
        placeholder="As friends will see it"
      />
      <TextField
        label="Relay address"
        text={relay}
        maxLength={MAX_ADDRESS_LENGTH}
        placeholder="https://relay.example.com"
      />
      <TextField
        label="Relay secret"
        text={secret}
        form="secret"
        maxLength={MAX_SECRET_LENGTH}
        placeholder={saved && relay.value === saved ? "Unchanged" : "If it has one"}
      />
      <button type="submit" class={on ? "button" : "button primary"} aria-disabled={!isReady()}>
        {on ? "Save" : "Turn on Friends"}
      </button>
      {failure.value && <p class="failure" role="alert">{failure.value}</p>}
      {!on && !failure.value && (
        <p class="faint">Use the same relay as your friends. Ask one of them for its address.</p>
      )}
    </form>
  );
}
