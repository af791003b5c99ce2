import type { ComponentChildren, JSX } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";

interface Props {
  /** The part is tried again when this changes. */
  retryOn?: unknown;
  onFault?(): void;
  instead?: JSX.Element;
  children: ComponentChildren;
}

/** Keeps a part that throws from taking the rest of the window with it. */
export function Guarded({ retryOn, onFault, instead, children }: Props): JSX.Element {
  const [fault, reset] = useErrorBoundary((error) => {
    reportError(error);
    onFault?.();
  });
  const failedOn = useRef(retryOn);
  if (!fault) failedOn.current = retryOn;
  useEffect(() => void (fault && failedOn.current !== retryOn && reset()), [fault, retryOn]);
  return <>{fault ? instead : children}</>;
}
