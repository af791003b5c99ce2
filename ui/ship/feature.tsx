import type { Feature } from "../model/registry.ts";
import { plural } from "../model/words.ts";
import { DiffStat } from "../parts/diff_stat.tsx";
import { CommitDialog } from "./commit_dialog.tsx";
import { MarkButtons, shipMarks } from "./mark_list.tsx";
import { PullRequestDialog } from "./pull_request_dialog.tsx";
import { PushDialog } from "./push_dialog.tsx";
import { followMarks } from "./refresh.ts";
import { shipActions } from "./ship_actions.ts";
import { ShipButton } from "./ship_button.tsx";

export const shipFeature: Feature = {
  start: followMarks,
  agentDialogs: { "commit": CommitDialog, "push": PushDialog, "pull-request": PullRequestDialog },
  actions: { agent: shipActions },
  marks: shipMarks,
  parts: {
    rowDetail: ({ marks }) => marks && <DiffStat added={marks.added} removed={marks.removed} />,
    headerButtons: (agent) => <ShipButton agent={agent} />,
    tabStrip: (agent) => <MarkButtons agent={agent} />,
    cardDetail: ({ marks }) =>
      marks && (
        <>
          <span class="faint">{marks.files ? plural(marks.files, "file") : "No changes"}</span>
          <DiffStat added={marks.added} removed={marks.removed} />
        </>
      ),
  },
};
