export interface Size {
  cols: number;
  rows: number;
}

export interface Exit {
  code: number;
  /** 0 when no signal ended the program. */
  signal: number;
}

/** What to start, and where. `env` is the program's whole environment, but for `PWD` and `TERM`. */
export interface Program {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** What the terminal needs from its owner to answer a program. */
export interface Answerers {
  /** Asked when a program queries colours. Dark when absent. */
  dark?: () => boolean;
  /** Handlers by OSC number. A returned string goes to the program, in order with other answers. */
  osc?: Record<number, (payload: string) => string | void>;
}

export interface Redraw extends Size {
  /** Its length. */
  bytes: number;
  /** Whether it leaves out older history. */
  isShort: boolean;
}

export interface Viewer {
  /** Clear everything and take this size. The data that follows redraws it. */
  reset(redraw: Redraw): void;
  /** The viewer may keep `bytes`. They never end inside a UTF-8 character. */
  data(bytes: Uint8Array): void;
}

export interface Attachment {
  /** Says that this many more bytes have been drawn. The count runs on across resets. */
  ack(bytes: number): void;
  /** Sends the output that is being gathered. */
  flush(): void;
  detach(): void;
}

/** A row of the screen, without trailing spaces. */
export interface Row {
  text: string;
  /** The same row with its dim (SGR 2) cells as spaces. */
  bright: string;
}
