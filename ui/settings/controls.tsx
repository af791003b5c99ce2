import type { ComponentChildren, JSX } from "preact";

export function Section(
  props: { title: string; detail?: string; children: ComponentChildren },
): JSX.Element {
  return (
    <section>
      <h2 class="clip">
        {props.title} {props.detail && <span class="faint">{props.detail}</span>}
      </h2>
      <div class="settings-group">{props.children}</div>
    </section>
  );
}

export function Setting(
  { label, hint, children }: { label: string; hint?: string; children: ComponentChildren },
): JSX.Element {
  return (
    <div class="setting">
      <div class="setting-words">
        <h3>{label}</h3>
        {hint && <p class="faint">{hint}</p>}
      </div>
      {children}
    </div>
  );
}

/** It shows `on` and nothing else, so a change that is refused never appears to have happened. */
export function Switch(props: { label: string; on: boolean; onToggle(): void }): JSX.Element {
  return (
    <button
      type="button"
      role="switch"
      class="switch"
      aria-label={props.label}
      aria-checked={props.on}
      onClick={props.onToggle}
    />
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChoose(value: Value): void;
}

export function Choice<Value extends string>(props: ChoiceProps<Value>): JSX.Element {
  return (
    <div class="choice" role="group" aria-label={props.label}>
      {(Object.keys(props.options) as Value[]).map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === props.value}
          onClick={() => option !== props.value && props.onChoose(option)}
        >
          {props.options[option]}
        </button>
      ))}
    </div>
  );
}

export function SwitchSetting(
  { hint, ...props }: { label: string; hint: string; on: boolean; onToggle(): void },
): JSX.Element {
  return (
    <Setting label={props.label} hint={hint}>
      <Switch {...props} />
    </Setting>
  );
}
