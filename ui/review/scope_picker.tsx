import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import type { Scope } from "../../lib/features/review/api.ts";
import { call } from "../link/daemon.ts";
import { state } from "../model/state.ts";
import { oneLine, plural } from "../model/words.ts";
import { Icon } from "../parts/icon.tsx";
import { useRequest } from "../parts/use_request.ts";
import type { Review } from "./review.ts";

export function ScopePicker({ agent, review }: { agent: AgentState; review: Review }): JSX.Element {
  const { value } = useRequest(() => call("turns.list", { id: agent.id }), [agent.timeline]);
  const others = state.value.agents.filter(({ id, repo, status }) =>
    id !== agent.id && repo === agent.repo && status !== "archived"
  );
  const option = (scope: Scope, label: string) => (
    <option key={JSON.stringify(scope)} value={JSON.stringify(scope)}>{label}</option>
  );
  return (
    <div class="select scope">
      <select
        class="field"
        aria-label="Changes to show"
        value={JSON.stringify(review.scope.value)}
        onChange={(event) => review.showScope(JSON.parse(event.currentTarget.value))}
      >
        {option({ kind: "branch" }, "Whole branch")}
        {option({ kind: "unreviewed" }, "Since my last review")}
        {option({ kind: "uncommitted" }, "Uncommitted")}
        {value && value.turns.length > 0 && (
          <optgroup label="One turn">
            {value.turns.toReversed().map(({ turn, endedAt, files }) =>
              option(
                { kind: "turn", turn },
                `Turn ${turn} (${endedAt ? plural(files, "file") : "so far"})`,
              )
            )}
          </optgroup>
        )}
        {others.length > 0 && (
          <optgroup label="Compare with another agent">
            {others.map(({ id, title }) =>
              option({ kind: "agent", other: id }, `Against ${oneLine(title)}`)
            )}
          </optgroup>
        )}
      </select>
      <Icon name="down" size={12} />
    </div>
  );
}
