import { computed } from "@preact/signals";
import type { JSX } from "preact";
import type { AgentState, Status } from "../../lib/apps/daemon/api.ts";
import { beat } from "../model/appearance.ts";
import type { ShownStatus } from "../model/registry.ts";
import { state } from "../model/state.ts";
import { featureStatus } from "./status_word.tsx";

const COLOURS = 10;

/** On a 32 by 32 grid. */
const BODIES = [
  "M16 4C24 4 30 11 30 19c0 7-6 9-14 9S2 26 2 19C2 11 8 4 16 4z",
  "M14 4c9-1 15 6 16 14 .8 7-5 10-14 10S1.5 25 2.3 18C3 11 7 4.8 14 4z",
  "M18 3.5c7 1 11 8 11.5 15C30 25 25 28 16 28S1 26 2.3 18C3.5 10 10 2.5 18 3.5z",
  "M16 5c9 0 13 4 13.5 12S26 28 16 28 2 25 2.5 17 7 5 16 5z",
];

const eyes = (y: number, rx: number, ry: number) => (
  <>
    <ellipse cx="11.5" cy={y} rx={rx} ry={ry} />
    <ellipse cx="20.5" cy={y} rx={rx} ry={ry} />
  </>
);
const asleep = () => <path d="M9.3 17.5h4.4M18.3 17.5h4.4" />;

const FACES: Record<Status, () => JSX.Element> = {
  "starting": () => eyes(17, 1.5, 1.5),
  "working": () => (
    <>
      {eyes(16.5, 1.7, 2.3)}
      <path d="M14.6 22h2.8" />
    </>
  ),
  "needs-you": () => (
    <>
      {eyes(14.5, 2.2, 2.8)}
      <ellipse cx="16" cy="21.8" rx="2" ry="2.3" />
    </>
  ),
  "idle": () => <path d="M9.3 16.8q2.2-3 4.4 0M18.3 16.8q2.2-3 4.4 0M13.6 21q2.4 2.2 4.8 0" />,
  "failed": () => (
    <path d="m9.8 14 3.4 3.4m0-3.4-3.4 3.4m9-3.4 3.4 3.4m0-3.4-3.4 3.4M13.6 22.8q2.4-2 4.8 0" />
  ),
  "stopped": asleep,
  "archived": asleep,
};

/** Where a working blob looks on each beat. */
const GLANCES = [-1.6, 0, 1.6, 0];

/** Agents take colours in the order that they were made, so any ten in a row differ. */
const places = computed(() => new Map(state.value.agents.map((agent, i) => [agent.id, i])));

export function Blob({ agent, size }: { agent: AgentState; size: number }): JSX.Element {
  const look = places.value.get(agent.id) ?? 0;
  return <BlobShape look={look} status={featureStatus(agent) ?? agent.status} size={size} />;
}

/** `look` picks the colour and the body. It is decoration: put the status in words beside it. */
export function BlobShape(
  { look, status, size }: { look: number; status: Status | ShownStatus; size: number },
): JSX.Element {
  const { name, face } = typeof status === "string"
    ? { name: status, face: FACES[status] }
    : status;
  const glance = status === "working" ? GLANCES[(beat.value + look) % GLANCES.length] : 0;
  return (
    <svg class={`blob ${name}`} width={size} height={size} viewBox="0 0 32 32" aria-hidden="true">
      <path d={BODIES[look % BODIES.length]} style={{ fill: `var(--blob-${look % COLOURS})` }} />
      <ellipse
        class="blob-shine"
        cx="10.5"
        cy="9.8"
        rx="3"
        ry="1.5"
        transform="rotate(-35 10.5 9.8)"
      />
      <g class="blob-face" style={{ transform: `translateX(${glance}px)` }}>{face()}</g>
    </svg>
  );
}
