import { cString, readCString } from "../../platform/c_string.ts";
import type { Board } from "../desktop.ts";
import type { Native } from "./native.ts";

const ATOMS: Record<Board, string> = { clipboard: "CLIPBOARD", selection: "PRIMARY" };

/** GTK's clipboards, on X11 and Wayland. */
export class Clipboard {
  #reads = new Map<bigint, (text: string) => void>();
  #lastRead = 0n;
  #received = new Deno.UnsafeCallback(
    { parameters: ["pointer", "pointer", "usize"], result: "void" },
    (_clipboard, text, id) => {
      this.#reads.get(BigInt(id))?.(readCString(text));
      this.#reads.delete(BigInt(id));
    },
  );

  constructor(private native: Native) {}

  write(board: Board, text: string): void {
    this.native.gtk_clipboard_set_text(this.#open(board), cString(text), -1);
  }

  /** GTK always calls back, with no text if the owner does not answer in time. */
  read(board: Board): Promise<string> {
    return new Promise((resolve) => {
      const id = ++this.#lastRead;
      this.#reads.set(id, resolve);
      this.native.gtk_clipboard_request_text(this.#open(board), this.#received.pointer, id);
    });
  }

  /** Gives copied text to the desktop's clipboard manager, so that it outlives the window. */
  handOver(): void {
    this.native.gtk_clipboard_store(this.#open("clipboard"));
  }

  #open(board: Board): Deno.PointerValue {
    return this.native.gtk_clipboard_get(this.native.gdk_atom_intern(cString(ATOMS[board]), 0));
  }
}
