/** Picks the dialog to show, and holds those with one field. */
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Task } from "../../lib/features/friends/api.ts";
import { MAX_SUMMARY_LENGTH } from "../../lib/features/friends/tasks/limits.ts";
import { MAX_LINK_LENGTH, MAX_NAME_LENGTH } from "../../lib/protocol/wire/limits.ts";
import { call } from "../link/daemon.ts";
import { closeOverlay } from "../model/navigation.ts";
import { note } from "../model/toasts.ts";
import { oneLine } from "../model/words.ts";
import { FormDialog } from "./form_dialog.tsx";
import { PostDialog } from "./inbox/post_dialog.tsx";
import { findGroup, friends, type FriendsDialog, shownDialog } from "./model.ts";
import { PersonDialog } from "./person.tsx";
import { AutoDialog } from "./settings/auto_dialog.tsx";
import { findTask, keyOf, showInbox } from "./tasks.ts";
import { TextField } from "./text_field.tsx";
import { report, summaries } from "./unsent.ts";

/** It closes when what it is about has gone. */
export function FriendsOverlay(): JSX.Element | null {
  const shown = dialogFor(shownDialog.value);
  useLayoutEffect(() => {
    if (!shown) closeOverlay();
  }, [!shown]);
  return shown ?? null;
}

function dialogFor(dialog: FriendsDialog): JSX.Element | undefined {
  const group = "group" in dialog ? findGroup(dialog.group) : undefined;
  switch (dialog.name) {
    case "new-group":
      return <NewGroupDialog />;
    case "open-invite":
      return <InviteDialog />;
    case "post":
      return group && <PostDialog group={group} fromAgent={dialog.fromAgent} />;
    case "auto":
      return group && <AutoDialog group={group} scope={dialog.scope} />;
    case "finish": {
      const task = findTask(dialog);
      return task && <FinishDialog task={task} />;
    }
    case "person": {
      const friend = friends.value.friends.find(({ id }) => id === dialog.id);
      return friend && <PersonDialog friend={friend} />;
    }
  }
}

function NewGroupDialog(): JSX.Element {
  const name = useSignal("");
  return (
    <FormDialog
      heading="New group"
      verb="Create"
      footnote="You will be its admin."
      isReady={() => name.value.trim() !== ""}
      submit={async () => showInbox((await call("group.create", { name: name.value })).group)}
    >
      <TextField
        label="Name"
        text={name}
        maxLength={MAX_NAME_LENGTH}
        placeholder="Any name without a slash"
        autofocus
      />
    </FormDialog>
  );
}

function InviteDialog(): JSX.Element {
  const link = useSignal("");
  const open = async () => {
    const { sent } = await call("friends.open", { link: link.value.trim() });
    note(`${sent ? "Sent" : "It waits to be sent"}. You are friends once they have added you.`);
  };
  return (
    <FormDialog
      heading="Open an invite link"
      verb="Continue"
      footnote="Next, Pond shows whose it is, with a safety code."
      isReady={() => link.value.trim() !== ""}
      submit={open}
    >
      <TextField
        label="Invite link"
        text={link}
        maxLength={MAX_LINK_LENGTH}
        placeholder="Paste the link that starts with pond://"
        autofocus
      />
    </FormDialog>
  );
}

function FinishDialog({ task: { group, number, title } }: { task: Task }): JSX.Element {
  const summary = useSignal(summaries.get(keyOf({ group, number })) ?? "");
  return (
    <FormDialog
      heading={`Finish “${oneLine(title)}”`}
      verb="Finish"
      footnote="Everyone in the group reads the summary. Nothing is pushed."
      isReady={() => true}
      submit={() => report(call("task.finish", { group, number, summary: summary.value }))}
    >
      <TextField
        label="Summary"
        text={summary}
        form="lines"
        maxLength={MAX_SUMMARY_LENGTH}
        placeholder="What was done, and what is left"
        autofocus
      />
    </FormDialog>
  );
}
