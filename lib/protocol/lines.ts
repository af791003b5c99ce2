const NEWLINE = 10;

export class LineTooLong extends Error {}

/** Cuts a byte stream into lines, holding at most `maxBytes` of an unfinished one. */
export class LineSplitter {
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #text = "";
  #bytes = 0;

  constructor(public maxBytes: number) {}

  /** Returns the lines that `chunk` completes. After `LineTooLong` the stream is unusable. */
  push(chunk: Uint8Array): string[] {
    const lines: string[] = [];
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      this.#bytes += end - start;
      if (this.#bytes > this.maxBytes) throw new LineTooLong();
      this.#text += this.#decoder.decode(chunk.subarray(start, end), { stream: newline === -1 });
      if (newline !== -1) {
        lines.push(this.#text);
        this.#text = "";
        this.#bytes = 0;
      }
      start = end + 1;
    }
    return lines;
  }
}
