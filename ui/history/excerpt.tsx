import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import type { Excerpt, Said } from "../../lib/features/history/api.ts";
import { cliOf } from "../model/state.ts";

/** A prompt may have come from a script or a friend, so none is called the user's. */
export function speakerOf(agent: AgentState, { from }: Pick<Said, "from">): string {
  return from === "user" ? "Prompt" : from === "tool" ? "Tool" : cliOf(agent).shortName;
}

export function shown(text: string): string {
  return visible(text.replaceAll("\r\n", "\n"));
}

export function Marked({ before, match, after }: Omit<Excerpt, "from">): JSX.Element {
  return (
    <>
      {shown(before)}
      <mark>{shown(match)}</mark>
      {shown(after)}
    </>
  );
}
