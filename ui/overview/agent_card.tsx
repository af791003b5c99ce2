import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { agentActions, isRunning } from "../actions/agent_actions.ts";
import { call } from "../link/daemon.ts";
import { windowVisible } from "../model/appearance.ts";
import { show, showAgent } from "../model/navigation.ts";
import { marksOf } from "../model/registry.ts";
import { projectName } from "../model/state.ts";
import { AgentTitle } from "../parts/agent_title.tsx";
import { Blob } from "../parts/blob.tsx";
import { MarkWords } from "../parts/mark_words.tsx";
import { openMenu } from "../parts/menu.tsx";
import { partsIn } from "../parts/slot.tsx";
import { statusDetail, StatusWord } from "../parts/status_word.tsx";
import { Age } from "../parts/time.tsx";
import { glance } from "./glance.ts";

/** In pixels: a line of the screen, and all of a card that is not its lines. */
const LINE_HEIGHT = 16;
const FRAME_HEIGHT = 102;
const GLANCE_MS = 1500;

export function AgentCard({ agent, height }: { agent: AgentState; height: number }): JSX.Element {
  const card = useRef<HTMLButtonElement>(null);
  const lines = glance(useScreen(agent, card), Math.floor((height - FRAME_HEIGHT) / LINE_HEIGHT));
  const marks = marksOf(agent);
  const [screen, signs] = [partsIn("cardScreen", agent), partsIn("cardMarks", agent)];
  const detail = [visible(projectName(agent.repo)), statusDetail(agent)].filter(Boolean).join(
    " · ",
  );
  return (
    <div class="card-place">
      <button
        ref={card}
        type="button"
        class={`card ${agent.status}`}
        onClick={() => showAgent(agent.id, "claude")}
        onContextMenu={(event) => openMenu(event, agentActions(agent))}
      >
        <span class="card-top">
          <Blob agent={agent} size={34} />
          <span class="card-title">
            <AgentTitle agent={agent} />
          </span>
          <Age since={agent.statusSince} />
          <span class="card-detail clip faint">
            <StatusWord agent={agent} /> · {detail}
          </span>
        </span>
        <span class="card-screen" aria-hidden="true">
          {screen.length > 0
            ? screen
            : lines.map((line, i) => <span key={i}>{visible(line)}</span>)}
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
      {agent.status === "needs-you" && (
        <button
          type="button"
          class="button card-answer"
          onClick={() => show({ kind: "overview", id: agent.id })}
        >
          Answer here
        </button>
      )}
    </div>
  );
}

/** Reads the agent's screen when its status changes, and again while it works and is in view. */
function useScreen(agent: AgentState, card: { current: HTMLElement | null }): string {
  const [screen, setScreen] = useState("");
  // What a CLI prints as it stops says nothing about the agent's work.
  const hasScreen = agent.status !== "stopped" &&
    agent.terminals.some(({ kind }) => kind === "claude" || kind === "setup");

  useEffect(() => {
    if (!hasScreen || !windowVisible.value) return;
    let current = true;
    const read = () =>
      call("agent.read", { id: agent.id }).then(
        ({ text }) => current && setScreen(text),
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

  return hasScreen ? screen : "";
}

function inViewport(element: HTMLElement): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
