import type { IconName } from "../style/icons.ts";

/** Something that the user can do by key, menu or palette. No action ever grants anything. */
export interface Action {
  id: string;
  label: string;
  icon: IconName;
  /** The key of its chord. */
  chord?: string;
  /** A key that runs it alone, in the view that it belongs to. */
  key?: string;
  run(): unknown;
}

/** An action that also shows as a button, where its surroundings say what it is about. */
export type ButtonAction = Action & { short: string };
