import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { agentActions, isRunning } from "../actions/agent_actions.ts";
import { call } from "../link/daemon.ts";
import { windowVisible } from "../model/appearance.ts";
import { showAgent } from "../model/navigation.ts";
import { marksOf } from "../model/registry.ts";
import { projectName } from "../model/state.ts";
import { Blob } from "../parts/blob.tsx";
import { MarkWords } from "../parts/mark_words.tsx";
import { openMenu } from "../parts/menu.tsx";
import { partsIn } from "../parts/slot.tsx";
import { statusDetail, StatusWord } from "../parts/status_word.tsx";
import { Age } from "../parts/time.tsx";
import { glance } from "./glance.ts";

const GLANCE_LINES = 5;
const GLANCE_MS = 1500;

export function AgentCard({ agent }: { agent: AgentState }): JSX.Element {
  const card = useRef<HTMLButtonElement>(null);
  const lines = useGlance(agent, card);
  const marks = marksOf(agent);
  const [screen, signs] = [partsIn("cardScreen", agent), partsIn("cardMarks", agent)];
  const detail = [visible(projectName(agent.repo)), statusDetail(agent)].filter(Boolean).join(
    " · ",
  );
  return (
    <button
      ref={card}
      type="button"
      class={`card ${agent.status}`}
      onClick={() => showAgent(agent.id, "claude")}
      onContextMenu={(event) => openMenu(event, agentActions(agent))}
    >
      <span class="card-top">
        <Blob agent={agent} size={38} />
        <span class="card-title clip">{visible(agent.title)}</span>
        <Age since={agent.statusSince} />
        <span class="card-detail clip faint">
          <StatusWord agent={agent} /> · {detail}
        </span>
      </span>
      <span class="card-screen" aria-hidden="true">
        {screen.length > 0 ? screen : lines.map((line, i) => <span key={i}>{visible(line)}</span>)}
        {lines.length === 0 && !isRunning(agent) && <span>Open it to resume.</span>}
      </span>
      <span class="card-marks">
        <span class="mark-line">
          {signs}
          {marks.map((mark) => <MarkWords key={mark.kind} {...mark} />)}
          {marks.length === 0 && signs.length === 0 && (
            <span class="clip faint">{visible(agent.branch)}</span>
          )}
        </span>
        {partsIn("cardDetail", agent)}
      </span>
    </button>
  );
}

/** Reads the agent's screen when its status changes, and again while it works and is in view. */
function useGlance(agent: AgentState, card: { current: HTMLElement | null }): string[] {
  const [lines, setLines] = useState<string[]>([]);
  const hasScreen = agent.terminals.some((terminal) => terminal.kind === "claude");

  useEffect(() => {
    if (!hasScreen || !windowVisible.value) return;
    let current = true;
    const read = () =>
      call("agent.read", { id: agent.id }).then(
        ({ text }) => current && setLines(glance(text, GLANCE_LINES)),
        // The card is complete without its lines.
        () => {},
      );
    read();
    // A status can arrive just before the screen that goes with it, so every card reads twice.
    const timer = setInterval(() => {
      if (agent.status !== "working") clearInterval(timer);
      else if (!inViewport(card.current!)) return;
      read();
    }, GLANCE_MS);
    return () => {
      current = false;
      clearInterval(timer);
    };
  }, [agent.status, agent.statusSince, hasScreen, windowVisible.value]);

  return lines;
}

function inViewport(element: HTMLElement): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
