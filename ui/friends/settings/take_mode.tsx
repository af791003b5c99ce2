/** A group's take modes and Auto's limits. */
import type { JSX } from "preact";
import type { Group, TakeScope } from "../../../lib/features/friends/api.ts";
import { A_DAY, AT_ONCE } from "../../../lib/features/friends/tasks/limits.ts";
import { call } from "../../link/daemon.ts";
import { attempt } from "../../model/toasts.ts";
import { oneLine } from "../../model/words.ts";
import { IconButton } from "../../parts/icon_button.tsx";
import { Choice, Section, Setting } from "../../settings/controls.tsx";
import { MODE_WORDS, modeOf, setMode } from "../group_actions.ts";
import { listOf, nameIn } from "../model.ts";

const MEANINGS = {
  off: "A task shows in the list, and nothing else happens.",
  ask: "Your agent starts only after you click Take.",
  auto: "The tasks of members that you ticked start an agent before you read them.",
};

interface ChoiceProps {
  group: Group;
  scope: TakeScope;
  name: string;
}

/** For a project or a member. While it is Auto, the ticks and the warning can be gone through again. */
export function ModeChoice({ group, scope, name }: ChoiceProps): JSX.Element {
  const mode = modeOf(group, scope);
  return (
    <>
      {mode === "auto" && <Renew group={group} scope={scope} name={name} />}
      <Choice
        label={`Take mode of ${name}`}
        options={{ inherit: "Inherit", ...MODE_WORDS }}
        value={mode ?? "inherit"}
        onChoose={(chosen) => setMode(group, scope, chosen === "inherit" ? null : chosen)}
      />
    </>
  );
}

function Renew({ group, scope, name }: ChoiceProps): JSX.Element {
  return (
    <IconButton
      icon="pencil"
      label={scope.member
        ? `Extend Auto for ${name} to projects linked since`
        : `Choose whose tasks Auto takes in ${name}`}
      onClick={() => setMode(group, scope, "auto")}
    />
  );
}

export function TakeSettings({ group }: { group: Group }): JSX.Element {
  const { id, atOnce, aDay } = group;
  const mode = modeOf(group, {}) ?? "ask";
  const setLimits = (change: { atOnce?: number; aDay?: number }) =>
    attempt(call("group.limits", { group: id, atOnce, aDay, ...change }));
  const covered = group.auto.map(({ project, members }) =>
    `${listOf(members.map((member) => nameIn(group, member)))} in ${
      oneLine(group.projects.find(({ key }) => key === project)?.name ?? project)
    }`
  );
  return (
    <Section title="Taking tasks" detail="A member's mode wins, then a project's, then this one">
      <Setting label="Take mode" hint={MEANINGS[mode]}>
        {mode === "auto" && <Renew group={group} scope={{}} name={oneLine(group.name)} />}
        <Choice
          label="Take mode of the group"
          options={MODE_WORDS}
          value={mode}
          onChoose={(chosen) =>
            setMode(group, {}, chosen)}
        />
      </Setting>
      {covered.length > 0 && (
        <Setting
          label={`Auto takes tasks from ${covered.join("; ")}`}
          hint={group.autoWaits ?? "Later members and projects stay on Ask until you set them."}
        >
          {null}
        </Setting>
      )}
      <Setting label="Auto's agents at a time">
        <Stepper
          what="at a time"
          value={atOnce}
          {...AT_ONCE}
          onStep={(atOnce) =>
            setLimits({ atOnce })}
        />
      </Setting>
      <Setting label="Auto's starts a day">
        <Stepper what="a day" value={aDay} {...A_DAY} onStep={(aDay) => setLimits({ aDay })} />
      </Setting>
    </Section>
  );
}

interface StepperProps {
  what: string;
  value: number;
  least: number;
  most: number;
  onStep(value: number): void;
}

function Stepper({ what, value, least, most, onStep }: StepperProps): JSX.Element {
  return (
    <div class="stepper">
      <IconButton
        icon="minus"
        label={`Fewer ${what}, down to ${least}`}
        onClick={() => value > least && onStep(value - 1)}
      />
      <output>{value}</output>
      <IconButton
        icon="plus"
        label={`More ${what}, up to ${most}`}
        onClick={() => value < most && onStep(value + 1)}
      />
    </div>
  );
}
