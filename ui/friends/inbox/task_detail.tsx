import type { JSX } from "preact";
import { timeWords } from "../../../lib/base/text/times.ts";
import { visible } from "../../../lib/base/text/visible.ts";
import type { Group, Pushed, TaskView } from "../../../lib/features/friends/api.ts";
import { isUnfinished } from "../../../lib/features/friends/tasks/advance.ts";
import { call } from "../../link/daemon.ts";
import type { ButtonAction } from "../../model/action.ts";
import { show, showAgent } from "../../model/navigation.ts";
import { projectName } from "../../model/state.ts";
import { oneLine } from "../../model/words.ts";
import { Icon } from "../../parts/icon.tsx";
import { useRequest } from "../../parts/use_request.ts";
import { shipSteps } from "../../ship/ship_actions.ts";
import { settingsAction } from "../group_actions.ts";
import { friends, isMe, nameIn, projectOf } from "../model.ts";
import { syncAction } from "../people_actions.ts";
import { PersonBlob } from "../person.tsx";
import { awaitingPush, taskActions, underWay } from "../task_actions.ts";
import { isToTake, keyOf } from "../tasks.ts";
import { withdrawAction } from "../unsent.ts";
import { Bar } from "./bars.tsx";
import { TASK_STATUSES } from "./task_list.tsx";

const PRIMARY = ["task-take", "task-start", "task-forward", "task-open"];
const ADD_PROJECT: ButtonAction = {
  id: "add-project",
  label: "Go to Settings",
  short: "Settings",
  icon: "sliders",
  run: () => show({ kind: "settings" }),
};

interface Props {
  group: Group;
  task: TaskView;
}

/** Give it the task's number as its `key`. */
export function TaskDetail({ group, task }: Props): JSX.Element {
  const { number, author, taker, from, result, summary, progress } = task;
  const { value, failure } = useRequest(() => call("task.read", { group: group.id, number }), []);
  const running = underWay.value[keyOf(task)];
  const person = (id: string, suffix = "") => (
    <dd>
      <PersonBlob id={id} size={16} /> {nameIn(group, id)}
      {suffix}
    </dd>
  );

  return (
    <article class="task" tabIndex={0} aria-label="Task">
      <p class="task-status">
        <span class={`pill ${task.status}`}>{TASK_STATUSES[task.status]}</span>
        <span class="faint">
          Task {number} · {timeWords(task.postedAt, "dateAndTime")}
        </span>
      </p>
      <h2>{oneLine(task.title)}</h2>
      <dl class="task-facts">
        <dt>Posted by</dt>
        {person(author, task.byAgent ? ", written by an agent" : "")}
        {taker && <dt>Taken by</dt>}
        {taker && person(taker)}
        <dt>Project</dt>
        <dd>{oneLine(task.project)}</dd>
        {from && <Branch label="Starts from" {...from} />}
        {result && <Branch label="Result" {...result} />}
      </dl>
      <div class="task-buttons">
        {taskActions(group, task).map(({ id, short, icon, run }, i) => (
          <button
            key={id}
            type="button"
            class={i === 0 && PRIMARY.includes(id) ? "button primary" : "button"}
            aria-disabled={running !== undefined && id !== "task-agent"}
            onClick={run}
          >
            <Icon name={id === running ? "clock" : icon} size={14} />
            {short}
          </button>
        ))}
      </div>
      <NextStep group={group} task={task} />
      {task.doubtful && isUnfinished(task) && (
        <Bar icon="alert">
          Part of the group's history went missing, so this may have been taken or cancelled. Ask
          its poster before you work on it.
        </Bar>
      )}
      {summary && <Passage title="Summary" text={summary} isReport />}
      {!summary && progress && <Passage title="Latest progress" text={progress} isReport />}
      {failure && <p class="failure" role="alert">{failure}</p>}
      {value?.body && <Passage title="The task" text={value.body} />}
    </article>
  );
}

function Branch({ label, branch, commit }: Pushed & { label: string }): JSX.Element {
  return (
    <>
      <dt>{label}</dt>
      <dd>
        <code>{oneLine(branch)}</code> <code class="faint">{commit.slice(0, 7)}</code>
      </dd>
    </>
  );
}

function Passage(props: { title: string; text: string; isReport?: boolean }): JSX.Element {
  return (
    <section class={props.isReport ? "passage report" : "passage"}>
      <h3>{props.title}</h3>
      <p>{visible(props.text)}</p>
    </section>
  );
}

/** What stands between the user and the task's next step. */
function NextStep({ group, task }: Props): JSX.Element | null {
  if (task.waiting) {
    return (
      <Bar icon="clock" action={withdrawAction(group, task.waiting)}>
        <b>Not sent yet:</b> {oneLine(task.waiting.text)}. To do something else, withdraw it.
      </Bar>
    );
  }
  const agent = awaitingPush(group, task);
  if (agent) {
    const { commit, push } = shipSteps(agent);
    const step = agent.marks?.uncommitted ? commit : push;
    const run = () => {
      showAgent(agent.id, "changes");
      step.run();
    };
    return (
      <Bar icon="push" action={{ ...step, run }}>
        <b>Waits for your push.</b> The group then gets the branch and the commit.
      </Bar>
    );
  }

  const clone = projectOf(group, task)?.repo;
  if (task.work === "none" && !task.result) {
    return (
      <Bar icon="branch">Its agent has no commits of its own, so there is no branch to name.</Bar>
    );
  }
  if (task.work && !task.result && clone && !friends.value.sync.includes(clone)) {
    return (
      <Bar icon="branch" action={syncAction({ repo: clone, name: projectName(clone) })}>
        The group learns of your branch only with Sync with GitHub on.
      </Bar>
    );
  }
  if (task.status === "open" && task.barred.some(isMe)) {
    return <Bar icon="minus">Its poster does not let you take it.</Bar>;
  }
  if (task.status === "open" && task.mode === "off" && !isMe(task.author)) {
    return (
      <Bar icon="minus" action={settingsAction(group)}>
        The take mode for this task is Off. Set it to Ask to take it.
      </Bar>
    );
  }

  const hasResult = task.result !== null && !isMe(task.taker);
  if (!isToTake(task) && !hasResult) return null;
  const project = projectOf(group, task);
  if (!project) {
    return (
      <Bar icon="alert">Its project is not linked to the group. Ask the admin to link it.</Bar>
    );
  }
  const { repo } = project;
  if (!repo) {
    return (
      <Bar icon="alert" action={ADD_PROJECT}>
        None of your projects has this remote. Clone it, and add it in Settings.
      </Bar>
    );
  }
  if (!(hasResult || task.from) || friends.value.sync.includes(repo)) return null;
  return (
    <Bar icon="branch" action={syncAction({ repo, name: projectName(repo) })}>
      To fetch this branch from your remote, Pond needs Sync with GitHub.
    </Bar>
  );
}
