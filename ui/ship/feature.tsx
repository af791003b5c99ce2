import type { Feature } from "../model/registry.ts";
import { plural } from "../model/words.ts";
import { DiffStat } from "../parts/diff_stat.tsx";
import { BranchDialog } from "./branch_dialog.tsx";
import { FormSheet, PreparingDialog } from "./form_sheet.tsx";
import { gitTabs } from "./git_tab.tsx";
import { MarkButtons, shipMarks } from "./mark_list.tsx";
import { PullRequestDialog } from "./pull_request_dialog.tsx";
import { followMarks } from "./refresh.ts";
import { shipActions } from "./ship_actions.ts";
import { ShipButton } from "./ship_button.tsx";

export const shipFeature: Feature = {
  start: followMarks,
  dialogs: { preparing: PreparingDialog },
  agentDialogs: { "branch": BranchDialog, "pull-request": PullRequestDialog },
  sheetForms: { ship: FormSheet },
  tabs: gitTabs,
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
