import type { JSX } from "preact";
import type { Mark } from "../model/registry.ts";
import { Icon } from "./icon.tsx";

export function MarkWords({ kind, icon, tone, label }: Mark): JSX.Element {
  return (
    <span class={`mark ${kind} ${tone}`}>
      <Icon name={icon} size={13} />
      <span class="clip">{label}</span>
    </span>
  );
}
