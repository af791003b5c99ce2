/** A terminal server under measurement, freshly started and with no terminal yet. */
export interface Host extends AsyncDisposable {
  /** Runs the workload's program in one more terminal. */
  open(): Promise<void>;
  /** The server's process. Call it after `open`. */
  pid(): Promise<number>;
  /** Types into the newest terminal as a viewer does, and gives each echo's milliseconds. */
  timeEchoes(): Promise<number[]>;
}
