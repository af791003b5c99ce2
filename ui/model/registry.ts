/**
 * What features add to the page. Each says so in its `feature.tsx`, and ui/features.ts lists them.
 * Where several add to one place, they come in that list's order.
 */
import type { ComponentChildren, ComponentType, JSX } from "preact";
import type { AgentState, Project, Sheet, TerminalTab } from "../../lib/apps/daemon/api.ts";
import type { IconName } from "../style/icons.ts";
import type { Action } from "./action.ts";

export interface Feature {
  /** Runs once, with the first state. */
  start?(): void;
  /** By the `kind` that `show` takes. */
  pages?: Record<string, Page>;
  /** By the `kind` of `overlay`. */
  dialogs?: Record<string, ComponentType>;
  /** The same, for an overlay whose `id` names an agent. It closes when the agent has gone. */
  agentDialogs?: Record<string, AgentView>;
  /** By the `kind` of a sheet's form. Each draws a `SheetDialog` with the form in it. */
  sheetForms?: Record<string, ComponentType<{ sheet: Omit<Sheet, "deadline"> }>>;
  /** Not asked about an archived agent. */
  tabs?(agent: AgentState): Tab[];
  archivedTabs?(agent: AgentState): Tab[];
  actions?: { [Name in keyof ActionSlots]?: (...about: ActionSlots[Name]) => Action[] };
  /** Each returns elements, or nothing. It is no component, so it calls no hook. */
  parts?: { [Name in keyof PartSlots]?: (...about: PartSlots[Name]) => ComponentChildren };
  /** Shown wherever the agent is listed, the most pressing first. */
  marks?(agent: AgentState): Mark[];
  /** What the agent shows in place of its status, unless it needs the user. */
  status?(agent: AgentState): ShownStatus | undefined;
  /** The kind of the page that shows this sheet, if it is not shown as a dialog. */
  pageOfSheet?(sheet: Sheet): string | undefined;
  /** The subjects of its notifications that the user can see now. */
  subjectsInView?(): string[];
  /** Goes to what a notification is about, if it is one of its own. */
  openNotification?(key: string): void;
}

/** The places for actions, with what each is about. The palette has them in this order. */
export interface ActionSlots {
  /** In the menu of an agent that is not archived, after those that stop and start it. */
  menuStart: [agent: AgentState];
  /** At the end of any agent's menu. */
  menuEnd: [agent: AgentState];
  /** For the agent in view, unless it is archived. */
  agent: [agent: AgentState];
  /** Among those that go to a page. */
  places: [];
  /** Always, with the agent in view unless it is archived. */
  tools: [agent: AgentState | undefined];
  last: [];
}

/** The places for elements, with what each is about. */
export interface PartSlots {
  sidebarTop: [];
  /** Under the projects. */
  sidebarSections: [];
  sidebarBottom: [];
  /** In an agent's row, after its status. */
  rowDetail: [agent: AgentState];

  /** In an agent's header, after its status. This and `headerButtons` skip an archived agent. */
  headerChips: [agent: AgentState];
  /** In place of the Stop button. */
  headerStop: [agent: AgentState];
  headerButtons: [agent: AgentState];
  /** Beside the branch's name. */
  tabStrip: [agent: AgentState];
  underPanel: [agent: AgentState];
  /** In place of the find bar of the terminal in which its CLI runs. */
  agentFind: [agent: AgentState, props: FindProps];
  /** The first tab of an archived agent. */
  archivedPanel: [agent: AgentState];

  /** On an agent's card, in place of its terminal's last lines. */
  cardScreen: [agent: AgentState];
  /** Before its marks. */
  cardMarks: [agent: AgentState];
  /** After them. */
  cardDetail: [agent: AgentState];

  /** Sections of Settings: before the projects, after the programs, and at the end. */
  settingsTop: [];
  settingsMiddle: [];
  settingsBottom: [];
  /** Rows of a project's section. */
  projectSettings: [project: Project];
}

/** What a find bar is given, and the search of the terminal's own text. */
export interface FindProps {
  box: { label: string; outcome: string; request: number; forward: -1; onClose(): void };
  onScreen(query: { text: string; caseSensitive: boolean }, by: -1 | 0 | 1): void;
}

type AgentView = ComponentType<{ agent: AgentState }>;

interface Page {
  View: ComponentType<{ id?: string }>;
  /** The kind of the page whose place in the sidebar stays lit while this one shows. */
  under?: string;
}

export interface Tab {
  /** A view such as "activity", a kind of terminal, or the id of an extra terminal. */
  key: string;
  label: string;
  icon: IconName;
  /** Tabs go from low to high. `tabsOf` has the ranks of the page's own. */
  rank: number;
  terminal?: TerminalTab;
  /** What it shows while it has no terminal. */
  View?: AgentView;
  /** What it shows under a terminal that has ended, in place of the usual bar. */
  EndedBar?: AgentView;
  /** A count or a word beside the label. */
  sign?: string | number | false;
  isUrgent?: boolean;
  /** Whether the agent's menu opens it, so that the palette needs no "Show tab" for it. */
  isInMenu?: boolean;
}

/** A few words on where an agent's work stands. `kind` is also its class. */
export interface Mark {
  kind: string;
  icon: IconName;
  tone: "good" | "danger" | "attention" | "muted";
  label: string;
}

/** `name` is its class, and `face` is drawn on the blob's 32 by 32 grid. */
export interface ShownStatus {
  name: string;
  word: string;
  face(): JSX.Element;
}

/** Filled once, before the page is first drawn. */
export const features: Feature[] = [];

/** The first answer that a feature gives. */
export function firstOf<Answer>(ask: (feature: Feature) => Answer | undefined): Answer | undefined {
  return features.map(ask).find((answer) => answer !== undefined);
}

export function actionsIn<Name extends keyof ActionSlots>(
  name: Name,
  ...about: ActionSlots[Name]
): Action[] {
  return features.flatMap(({ actions }) => actions?.[name]?.(...about) ?? []);
}

export function marksOf(agent: AgentState): Mark[] {
  return features.flatMap((feature) => feature.marks?.(agent) ?? []);
}
