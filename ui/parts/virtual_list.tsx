import { Component, type ComponentChildren, createRef, type JSX } from "preact";

/** Rows are drawn this many pixels beyond each edge of the view. */
const MARGIN = 400;

/** The row at the top of the view, and how far into it the view starts. */
export interface ScrollPlace<Row> {
  row?: Row;
  offset: number;
}

/** Only "top" scrolls to a row that is in view already. */
export type Alignment = "top" | "middle" | "nearest";

interface Props<Row extends { key: string }> {
  rows: readonly Row[];
  label: string;
  /** Holds the list while it is shown. */
  handle: { current: VirtualList<Row> | null };
  /** A row's height until it has been drawn and measured. */
  estimate(row: Row, width: number): number;
  draw(row: Row): ComponentChildren;
  /** The index of what has replaced a row that is no longer in `rows`, or -1. */
  successor(row: Row): number;
  /** Kept up to date by the list, and returned to when it is next shown. */
  place: ScrollPlace<Row>;
  /** A row that keeps its element wherever it moves, in view or not, as a text field must. */
  pinned?: Row;
  /** Pixels at the top of the view that something else covers. */
  inset?: number;
  onMove?(): void;
  onKeyDown?(event: KeyboardEvent): void;
}

/** Draws only the rows in view. Whatever changes, the row at the top stays where it is. */
export class VirtualList<Row extends { key: string }> extends Component<Props<Row>> {
  #element = createRef<HTMLDivElement>();
  #resizes = new ResizeObserver(() => this.#settle());
  #size = { width: 0, height: 0 };
  #rows: readonly Row[] = [];
  #measured = new WeakMap<Row, number>();
  #heights = new Float64Array();
  /** Each row's top, then the height of them all. */
  #tops = new Float64Array(1);
  #scrollTop = 0;
  /** The element's own position when it was last read or set. */
  #seenTop = 0;
  #drawn = "";

  focus(): void {
    this.#element.current?.focus({ preventScroll: true });
  }

  /** The first and last rows in view. */
  get view(): [number, number] {
    const top = this.#scrollTop;
    return [this.#indexAt(top), this.#indexAt(top + this.#size.height - 1)];
  }

  /** Scrolls to a row of `rows`, which may be newer than the ones drawn. */
  reveal(rows: readonly Row[], index: number, where: Alignment): void {
    this.#follow();
    this.#adopt(rows);
    if (index < 0 || index >= this.#rows.length) return;
    const [top, bottom] = [this.#tops[index], this.#tops[index + 1]];
    const nearest = Math.min(
      top - (this.props.inset ?? 0),
      Math.max(this.#scrollTop, bottom - this.#size.height),
    );
    const middle = nearest === this.#scrollTop ? nearest : top - this.#size.height / 2;
    this.#moveTo(Math.max(0, { top, nearest, middle }[where]));
    this.setState({});
  }

  override componentDidMount(): void {
    this.#resizes.observe(this.#element.current!);
    this.#settle();
  }

  override componentDidUpdate(): void {
    this.#settle();
  }

  override componentWillUnmount(): void {
    if (this.props.handle.current === this) this.props.handle.current = null;
    this.#resizes.disconnect();
  }

  render({ rows, label, pinned, draw, onKeyDown }: Props<Row>): JSX.Element {
    this.props.handle.current = this;
    this.#follow();
    this.#adopt(rows);
    const [first, last] = this.#range();
    this.#drawn = `${first} ${last}`;
    const slot = (row: Row, index: number, key = row.key) => (
      <div
        key={key}
        class="virtual-row"
        data-index={index}
        style={{ top: `${this.#tops[index]}px` }}
      >
        {draw(row)}
      </div>
    );
    return (
      <div
        ref={this.#element}
        class="virtual-list"
        role="group"
        aria-label={label}
        tabIndex={0}
        onScroll={this.#onScroll}
        onKeyDown={onKeyDown}
        // A field that has grown with its text is measured again.
        onInput={() => this.setState({})}
      >
        <div style={{ height: `${this.#tops.at(-1)}px` }}>
          {this.#rows.slice(first, last + 1).map((row, i) => row !== pinned && slot(row, first + i))
            .filter(Boolean)}
        </div>
        {pinned && this.#size.width > 0 && slot(pinned, rows.indexOf(pinned), "pinned")}
      </div>
    );
  }

  #onScroll = (): void => {
    this.#follow();
    if (this.#range().join(" ") !== this.#drawn) this.setState({});
    else this.props.onMove?.();
  };

  /** Takes in any scrolling by the user. */
  #follow(): void {
    const top = this.#element.current?.scrollTop ?? 0;
    if (top !== this.#seenTop) this.#moveTo(this.#scrollTop + top - this.#seenTop);
    this.#seenTop = top;
  }

  #moveTo(top: number): void {
    const index = this.#indexAt(this.#scrollTop = top);
    const row = top > 0 ? this.#rows[index] : undefined;
    Object.assign(this.props.place, { row, offset: top - this.#tops[index] });
  }

  #range(): [number, number] {
    const top = this.#scrollTop;
    return [this.#indexAt(top - MARGIN), this.#indexAt(top + this.#size.height + MARGIN)];
  }

  #indexAt(y: number): number {
    let [low, high] = [0, this.#rows.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#tops[middle] <= y) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  #adopt(rows: readonly Row[]): void {
    if (rows === this.#rows || this.#size.width === 0) return;
    const { estimate } = this.props;
    this.#rows = rows;
    this.#heights = new Float64Array(rows.length);
    for (let i = 0; i < rows.length; i++) {
      this.#heights[i] = this.#measured.get(rows[i]) ?? estimate(rows[i], this.#size.width);
    }
    this.#stack();
  }

  /** Works out each row's top from the heights, and goes back to the place. */
  #stack(): void {
    const { place: { row, offset }, successor } = this.props;
    const tops = this.#tops = new Float64Array(this.#rows.length + 1);
    for (let i = 0; i < this.#rows.length; i++) tops[i + 1] = tops[i] + this.#heights[i];
    if (!row) return;
    const same = this.#rows.indexOf(row);
    const index = same === -1 ? successor(row) : same;
    const wanted = index === -1 ? this.#scrollTop : tops[index] + offset;
    this.#moveTo(Math.max(0, Math.min(wanted, tops.at(-1)! - this.#size.height)));
  }

  /** After each drawing: scrolls, measures, and draws again if anything was not as thought. */
  #settle(): void {
    const element = this.#element.current;
    if (!element?.clientWidth) return;
    if (Math.abs(element.scrollTop - this.#scrollTop) >= 1) element.scrollTop = this.#scrollTop;
    this.#scrollTop = this.#seenTop = element.scrollTop;

    const { clientWidth: width, clientHeight: height } = element;
    let isStale = height !== this.#size.height;
    if (width !== this.#size.width) {
      this.#measured = new WeakMap();
      this.#rows = [];
      isStale = true;
    }
    this.#size = { width, height };
    for (const slot of element.querySelectorAll<HTMLElement>(".virtual-row")) {
      const index = Number(slot.dataset.index);
      if (!this.#rows[index] || slot.offsetHeight === this.#heights[index]) continue;
      this.#measured.set(this.#rows[index], this.#heights[index] = slot.offsetHeight);
      isStale = true;
    }
    if (!isStale) return this.props.onMove?.();
    if (this.#rows.length > 0) this.#stack();
    this.setState({});
  }
}
