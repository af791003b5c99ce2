import { cString, readCString } from "../../platform/c_string.ts";
import type { Board, OfferedFile } from "../desktop.ts";
import { bytesOf, pathsIn, URI_LIST } from "./drops.ts";
import type { Native } from "./native.ts";

const ATOMS: Record<Board, string> = { clipboard: "CLIPBOARD", selection: "PRIMARY" };

/** GTK's clipboards, on X11 and Wayland. */
export class Clipboard {
  #reads = new Map<bigint, (answer: Deno.PointerValue) => void>();
  #lastRead = 0n;
  #received = new Deno.UnsafeCallback(
    { parameters: ["pointer", "pointer", "usize"], result: "void" },
    (_clipboard, answer, id) => {
      this.#reads.get(BigInt(id))?.(answer);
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
      this.#reads.set(id, (text) => resolve(readCString(text)));
      this.native.gtk_clipboard_request_text(this.#open(board), this.#received.pointer, id);
    });
  }

  async readFiles({ withPicture }: { withPicture: boolean }): Promise<OfferedFile[]> {
    const files = pathsIn(await this.#contents(URI_LIST)).map((path) => ({ path }));
    if (files.length > 0 || !withPicture) return files;
    const png = await this.#contents("image/png");
    return png.length > 0 ? [{ png }] : [];
  }

  #contents(type: string): Promise<Uint8Array> {
    const { native } = this;
    return new Promise((resolve) => {
      const id = ++this.#lastRead;
      this.#reads.set(id, (data) => resolve(bytesOf(native, data, type)));
      const target = native.gdk_atom_intern(cString(type), 0);
      native.gtk_clipboard_request_contents(
        this.#open("clipboard"),
        target,
        this.#received.pointer,
        id,
      );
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
