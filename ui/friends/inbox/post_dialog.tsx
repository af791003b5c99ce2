import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Group } from "../../../lib/features/friends/api.ts";
import {
  MAX_TASK_BODY_LENGTH,
  MAX_TASK_TITLE_LENGTH,
} from "../../../lib/features/friends/tasks/limits.ts";
import { call } from "../../link/daemon.ts";
import { agents, findAgent, projectName } from "../../model/state.ts";
import { oneLine } from "../../model/words.ts";
import { Select } from "../../parts/select.tsx";
import { ActionButton } from "../action_button.tsx";
import { FormDialog } from "../form_dialog.tsx";
import { friends } from "../model.ts";
import { syncAction } from "../people_actions.ts";
import { TextField } from "../text_field.tsx";
import { draft, report } from "../unsent.ts";

const { title, body } = draft;

export function PostDialog(props: { group: Group; fromAgent?: string }): JSX.Element {
  const { id, name, projects } = props.group;
  const agentsRepo = findAgent(props.fromAgent ?? null)?.repo;
  const key = useSignal(projects.find(({ repo }) => repo === agentsRepo)?.key);
  const agentId = useSignal(props.fromAgent ?? "");

  const project = projects.find((project) => project.key === key.value) ?? projects.at(0);
  const candidates = agents.value.filter(({ repo }) => repo === project?.repo);
  const from = candidates.find((agent) => agent.id === agentId.value);

  const post = async () => {
    const text = { title: title.value, body: body.value };
    await report(
      call("task.post", { group: id, project: project!.key, ...text, fromAgent: from?.id }),
      "Posted.",
    );
    title.value = body.value = "";
  };

  return (
    <FormDialog
      heading={`Post a task to ${oneLine(name)}`}
      verb="Post"
      footnote="Everyone in the group will be able to read it."
      isReady={() => project !== undefined && title.value.trim() !== ""}
      submit={post}
    >
      <TextField label="Title" text={title} maxLength={MAX_TASK_TITLE_LENGTH} autofocus />
      <TextField
        label="Task"
        text={body}
        form="lines"
        maxLength={MAX_TASK_BODY_LENGTH}
        placeholder="All that someone else's agent needs to know"
      />
      <div class="field-pair">
        <Select
          label="Project"
          options={projects.map(({ key }) => [key, oneLine(key)])}
          value={project?.key ?? ""}
          onChoose={(chosen) => key.value = chosen}
        />
        <Select
          label="Starts from"
          options={[
            ["", "The default branch"],
            ...candidates.map(({ id, branch }) => [id, oneLine(branch)]),
          ]}
          value={from?.id ?? ""}
          onChoose={(chosen) => agentId.value = chosen}
        />
      </div>
      {!project && <p class="attention">The group has no project. Its admin can link one.</p>}
      {from && !friends.value.sync.includes(from.repo) && (
        <p class="route attention">
          <span class="spacer">A task can name a branch only with Sync with GitHub on.</span>
          <ActionButton action={syncAction({ repo: from.repo, name: projectName(from.repo) })} />
        </p>
      )}
      {!!(from?.marks?.unpushed || from?.marks?.uncommitted) && (
        <p class="attention">The branch has work that is not pushed. Commit and push it first.</p>
      )}
    </FormDialog>
  );
}
