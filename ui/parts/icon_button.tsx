import type { JSX } from "preact";
import type { IconName } from "../style/icons.ts";
import { Icon } from "./icon.tsx";

interface Props {
  icon: IconName;
  label: string;
  onClick(event: MouseEvent): void;
}

export function IconButton({ icon, label, onClick }: Props): JSX.Element {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
