import { Fragment, type JSX } from "preact";
import { features, type PartSlots } from "../model/registry.ts";

/** What the features put in a place. It is empty if none has anything for it now. */
export function partsIn<Name extends keyof PartSlots>(
  name: Name,
  ...about: PartSlots[Name]
): JSX.Element[] {
  return features.flatMap(({ parts }, i) => {
    const part = parts?.[name]?.(...about);
    return part ? [<Fragment key={i}>{part}</Fragment>] : [];
  });
}
