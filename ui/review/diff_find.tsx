import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { FindBox } from "../parts/find_box.tsx";
import type { DiffNavigator } from "./diff_navigator.ts";

export function DiffFind({ nav }: { nav: DiffNavigator }): JSX.Element {
  const { search, matches, cursor } = nav.review;
  useLayoutEffect(() => () => void (search.value = null), []);
  const count = matches.value.length;
  const at = matches.value.findIndex(({ key }) => key === cursor.value?.row.key);
  const outcome = count === 0
    ? "No matches"
    : at === -1
    ? `${count} found`
    : `${at + 1} of ${count}`;
  return (
    <FindBox
      label="Find in the diff"
      outcome={search.value ? outcome : ""}
      request={nav.findRequests.value}
      forward={1}
      onFind={({ text, caseSensitive }, by) => {
        const literal = text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
        if (by === 0) search.value = text ? new RegExp(literal, caseSensitive ? "g" : "gi") : null;
        nav.find(by);
      }}
      onClose={() => {
        nav.findRequests.value = 0;
        nav.list.current?.focus();
      }}
    />
  );
}
