import { useEffect, useRef } from "preact/hooks";

const TAKES_KEYS = "textarea, select, dialog, input:not([type=range], [type=checkbox])";

/** Single-key shortcuts, which rest while the viewer types or a dialog is open. */
export function useShortcuts(actions: Readonly<Record<string, () => void>>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const action = latest.current[event.key];
      // AltGr, which types brackets on many layouts, is reported as Ctrl and Alt together.
      const isCommand = event.metaKey || (event.ctrlKey && !event.altKey);
      if (!action || isCommand || (event.target as Element).closest(TAKES_KEYS)) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => {
      removeEventListener("keydown", onKey);
    };
  }, []);
}
