import type { IconName } from "../style/icons.ts";

/** Something that the user can do by key, menu or palette. No action ever grants anything. */
export interface Action {
  id: string;
  label: string;
  icon: IconName;
  /** The key of its chord. */
  chord?: string;
  /** A key that runs it in the view that it belongs to, or the name of several pressed together. */
  key?: string;
  /** A menu draws a line above it. */
  startsGroup?: boolean;
  run(): unknown;
}

/** An action that also shows as a button, where its surroundings say what it is about. */
export type ButtonAction = Action & { short: string };
