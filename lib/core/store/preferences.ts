import type { DatabaseSync } from "node:sqlite";
import * as z from "zod";
import { DEFAULT_FONT_SIZE, MAX_FONT_SIZE, MAX_PANES, MIN_FONT_SIZE } from "../../base/limits.ts";
import { AgentId, Path, Uuid } from "../../base/text/checked.ts";
import { troubleOf } from "../../base/trouble.ts";

/** Choices that grant nothing, so they need no seal. */
export interface Preferences {
  theme: "system" | "light" | "dark";
  fontSize: number;
  notifications: boolean;
  /** Whether a notification may hold what an agent asked or said. */
  quotes: boolean;
  /** Whether terminals are drawn with WebGL. */
  webgl: boolean;
  diffLayout: "unified" | "split";
}

export const PREFERENCES = {
  theme: z.enum(["system", "light", "dark"]),
  fontSize: z.number().min(MIN_FONT_SIZE).max(MAX_FONT_SIZE),
  notifications: z.boolean(),
  quotes: z.boolean(),
  webgl: z.boolean(),
  diffLayout: z.enum(["unified", "split"]),
};

/** What was typed into the form for a new agent, and has no agent yet. It is only ever shown. */
export const Unstarted = z.array(z.object({
  draft: z.record(z.enum(["repo", "prompt", "title", "source", "from"]), z.string()),
  failure: z.string().nullable(),
  attachments: z.array(z.object({ upload: Uuid, name: z.string() })).default([]),
  choices: z.object({
    cli: z.string(),
    model: z.string().nullable(),
    effort: z.string().nullable(),
    mode: z.enum(["manual", "plan", "accept-edits", "auto"]),
    contained: z.boolean(),
  }).partial().catch({}),
  /** Set for a prompt that was being written for this agent's queue. */
  agent: AgentId.optional(),
}));

const TabKey = z.string().max(100);

/** How the window is divided. */
export const Layout = z.object({
  /** The agents that show at once, each with its tab. */
  panes: z.array(z.object({ agent: AgentId, tab: TabKey })).max(MAX_PANES),
  /** The tab beside a lone agent's terminal. */
  beside: TabKey.nullable(),
  /** The terminal's part of the width, while a tab is beside it. */
  share: z.number().min(0).max(1),
  sidebarWidth: z.number().min(0).max(10_000),
});
export type Layout = z.infer<typeof Layout>;

const Length = z.int().min(1).max(100_000).optional();
export const Frame = z.object({ width: Length, height: Length, isMaximized: z.boolean() });

const Stored = z.object({
  theme: PREFERENCES.theme.catch("system"),
  fontSize: PREFERENCES.fontSize.catch(DEFAULT_FONT_SIZE),
  notifications: PREFERENCES.notifications.catch(true),
  quotes: PREFERENCES.quotes.catch(true),
  webgl: PREFERENCES.webgl.catch(false),
  diffLayout: PREFERENCES.diffLayout.catch("unified"),
  selected: AgentId.nullable().catch(null),
  layout: Layout.nullable().catch(null),
  frame: Frame.nullable().catch(null),
  /** The agents with news that the owner has not looked at, oldest first. */
  unseen: z.array(AgentId).catch([]),
  dark: z.boolean().catch(true),
  /** Projects whose grants are still to be ended. Naming one here can only take away. */
  removed: z.array(Path).catch([]),
  unstarted: Unstarted.catch([]),
});

type Values = z.infer<typeof Stored>;

/** The window's choices that grant nothing, and what it showed last. */
export class PreferenceStore {
  values: Values;

  constructor(private database: DatabaseSync) {
    const rows = database.prepare("SELECT name, json FROM preferences WHERE json_valid(json, 1)");
    this.values = Stored.parse(
      Object.fromEntries(rows.all().map(({ name, json }) => [name, JSON.parse(String(json))])),
    );
  }

  set(changed: Partial<Values>): void {
    const save = this.database.prepare("INSERT OR REPLACE INTO preferences VALUES (?, ?)");
    for (const [name, value] of Object.entries(changed)) save.run(name, JSON.stringify(value));
    this.values = { ...this.values, ...changed };
  }

  /** For what the window shows, which holds even on a disk that takes nothing. */
  note(changed: Partial<Values>): void {
    this.values = { ...this.values, ...changed };
    try {
      this.set(changed);
    } catch (error) {
      if (!troubleOf(error)) throw error;
    }
  }
}
