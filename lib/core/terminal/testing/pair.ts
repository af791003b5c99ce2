// @ts-nocheck Test support goes without types, as the tests do.
import assert from "node:assert/strict";
import { Framer } from "../framer.ts";
import { Screen } from "../screen.ts";
import { pieces } from "./streams.ts";
import { Window } from "./window.ts";

/** A screen, and an unmodified xterm.js that gets the same output whole. */
export class Pair {
  replies = "";

  constructor(size) {
    this.screen = new Screen(size, {}, (reply) => this.replies += reply);
    this.framer = new Framer(() => this.screen.size.rows);
    this.original = new Window(size);
  }

  print(output, lengths = [4096]) {
    this.original.data(output);
    for (const piece of pieces(output, lengths)) this.screen.write(this.framer.push(piece));
    // A long history is then partly packed, as during a flood.
    this.screen.packSome();
  }

  resize(size) {
    this.original.xterm.resize(size.cols, size.rows);
    this.screen.resize(size);
  }

  redrawn() {
    const window = new Window(this.screen.size);
    window.data(this.screen.redraw({ history: true }));
    return window;
  }

  assertSame() {
    const window = this.redrawn();
    assert.deepEqual(window.state(), this.original.state());
    assert.equal(window.replies, "");
    assert.equal(this.replies, this.original.replies);
    return window;
  }
}
