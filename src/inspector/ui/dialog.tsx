import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Form, type FormValues } from "./forms.js";
import { Changed } from "./states.js";
import { showToast } from "./toasts.js";

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input, textarea")?.focus();
    // Closing, unlike removing, gives the focus back to the button that opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class="card" aria-label={title} onClose={onClose}>
      <div class="stack">
        <div class="row">
          <h2>{title}</h2>
          <button class="quiet push" onClick={onClose}>
            Close
          </button>
        </div>
        {children}
      </div>
    </dialog>
  );
}

interface ActionProps {
  readonly label: string;
  /** The text of the button that opens it, if not `label`. */
  readonly button?: string;
  readonly title: string;
  readonly danger?: boolean;
  /** False hides the button. A dialog that is open stays, with what was typed. */
  readonly offered?: boolean;
  /** Stands for what the dialog shows. Once it differs, the dialog says so and offers the present. */
  readonly version?: string | number;
  /** Reads that again, after each attempt. */
  readonly reload?: () => void;
  /** Does it, and returns what to tell the viewer. It names the version, for the server to check. */
  readonly perform: (values: FormValues) => Promise<string> | string;
  readonly children?: ComponentChildren;
}

/** A button that asks before it acts. The dialog keeps the text and action that it opened with, as the run moves on. */
export function Action(props: ActionProps) {
  const { label, button = label, offered = true, version, reload } = props;
  const [asked, setAsked] = useState<ActionProps>();
  const open = (): void => setAsked(props);
  const close = (): void => setAsked(undefined);
  async function submit({ perform }: ActionProps, values: FormValues): Promise<void> {
    try {
      showToast(await perform(values));
      close();
    } finally {
      reload?.();
    }
  }
  return (
    <>
      {offered && (
        <button type="button" onClick={open}>
          {button}
        </button>
      )}
      {asked && (
        <Dialog title={asked.title} onClose={close}>
          <Form
            action={asked.label}
            danger={asked.danger}
            version={asked.version}
            onSubmit={(values) => submit(asked, values)}
          >
            {asked.children}
            {!offered && (
              <p class="notice warn" role="status">
                This can no longer be done. What you typed stays until you close this.
              </p>
            )}
            {offered && version !== asked.version && <Changed onReview={open} />}
          </Form>
        </Dialog>
      )}
    </>
  );
}
