import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { Empty } from "../parts/empty.tsx";
import { Icon } from "../parts/icon.tsx";
import { useRequest } from "../parts/use_request.ts";
import { ReadOnlyDiff } from "./read_only_diff.tsx";

/** An archived agent's own work, committed or not. */
export function ArchivedChanges({ agent: { id } }: { agent: AgentState }): JSX.Element {
  const { value, failure } = useRequest(() => call("review.archived", { id }), [id]);
  if (failure) return <Empty title="The changes could not be read" text={failure} />;
  if (!value) return <Empty text="Reading the changes…" />;
  return (
    <>
      {value.files.length > 0 ? <ReadOnlyDiff files={value.files} /> : (
        <Empty
          title="No changes"
          text="This agent changed nothing, or its base has all its work by now."
        />
      )}
      {value.leftOut && (
        <div class="bar warning" role="status">
          <Icon name="alert" />
          <p>{value.leftOut}</p>
        </div>
      )}
    </>
  );
}
