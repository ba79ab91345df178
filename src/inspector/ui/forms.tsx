import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { parseJson } from "../../kernel/json/parse.js";
import type { Json } from "../../kernel/json/value.js";
import { link, setParams, param } from "../app/route.js";
import { Failure } from "./states.js";

export type FormValues = Partial<Record<string, string>>;

interface FormProps {
  /** The label of the one submit button. A form with several brings its own, each named `choice`. */
  readonly action?: string | undefined;
  readonly danger?: boolean | undefined;
  /** A refusal is shown only beside the version that it was about. */
  readonly version?: string | number | undefined;
  readonly onSubmit: (values: FormValues) => Promise<void> | void;
  readonly children?: ComponentChildren;
}

/** The second click of a double click may land on a button that was not there for the first. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && (event.target as Element).closest("button")) event.preventDefault();
}

/** Sends once at a time, and on a refusal keeps what was typed and says why. */
export function Form({ action, danger, version, onSubmit, children }: FormProps) {
  const [{ busy, error }, setOutcome] = useState<{ busy?: true; error?: Error }>({});
  useLayoutEffect(() => setOutcome({}), [version]);
  async function submit(form: HTMLFormElement, submitter: HTMLElement | null): Promise<void> {
    setOutcome({ busy: true });
    try {
      await onSubmit(Object.fromEntries(new FormData(form, submitter)) as FormValues);
      setOutcome({});
    } catch (error) {
      setOutcome({ error: error as Error });
      // On a phone it may appear below the edge of the screen.
      requestAnimationFrame(() => form.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" }));
    }
  }
  return (
    <form
      class="stack"
      aria-busy={busy}
      onClick={ignoreSecondClick}
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) void submit(event.currentTarget, event.submitter);
      }}
    >
      {children}
      {error && <Failure error={error} />}
      {action && <button class={danger ? "primary danger" : "primary"}>{action}</button>}
    </form>
  );
}

/** Its inputs become the link's parameters of the same names. Sent unchanged, it calls `onRepeat`. */
export function SearchForm({ onRepeat, children }: { onRepeat: () => void; children: ComponentChildren }) {
  function search(values: FormValues): void {
    const changes = Object.fromEntries(Object.entries(values).map(([name, text]) => [name, text?.trim()]));
    if (link(changes) === link({})) onRepeat();
    else setParams(changes);
  }
  return <Form onSubmit={search}>{children}</Form>;
}

interface TextFieldProps {
  readonly label: string;
  readonly name: string;
  readonly hint?: string;
  readonly type?: "password";
  readonly rows?: number;
  readonly defaultValue?: string | undefined;
  readonly placeholder?: string;
  readonly required?: boolean;
  readonly autofocus?: boolean;
}

export function TextField({ label, hint, rows, type, defaultValue, ...rest }: TextFieldProps) {
  const id = useId();
  // A live run redraws the form; what it started with must not move under the person typing.
  const [initial] = useState(defaultValue);
  const shared = {
    ...rest,
    id,
    defaultValue: initial,
    autocomplete: "off",
    "aria-describedby": hint ? `${id}-hint` : undefined,
  };
  return (
    <div class="text-field">
      <label for={id}>{label}</label>
      {rows ? (
        <textarea rows={rows} spellcheck={false} {...shared} />
      ) : type ? (
        <input type="password" {...shared} />
      ) : (
        <input type="text" {...shared} />
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** Numbers keep their digits. */
export function typedJson(text: string, label: string): Json {
  try {
    return parseJson(text);
  } catch (cause) {
    throw new Error(`${label}: ${(cause as Error).message}`, { cause });
  }
}

interface OptionsProps {
  readonly label: string;
  readonly name: string;
  readonly hint?: string;
  readonly options: readonly { value: string; label: string; hint?: string }[];
  readonly required?: boolean;
  /** Check boxes, each named `${name} ${value}`. */
  readonly several?: boolean;
}

/** None is picked at first, so that each answer is the viewer's own. */
export function Options({ label, name, hint, options, required, several }: OptionsProps) {
  return (
    <fieldset class="options">
      <legend>{label}</legend>
      {options.map(({ value, label, hint }) => (
        <label>
          {several ? (
            <input type="checkbox" name={`${name} ${value}`} />
          ) : (
            <input type="radio" {...{ name, value, required }} />
          )}
          <span>
            {label} {hint && <small>{hint}</small>}
          </span>
        </label>
      ))}
      {hint && <small>{hint}</small>}
    </fieldset>
  );
}

/** Its text is the link's parameter `name`. */
export function Search({ name, label }: { name: string; label: string }) {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={200}
      value={param(name) ?? ""}
      onInput={({ currentTarget }) => setParams({ [name]: currentTarget.value })}
    />
  );
}

interface ChoiceProps {
  readonly name: string;
  readonly label: string;
  /** The text for no choice. */
  readonly none: string;
  readonly options: readonly string[];
}

/** Its choice is the link's parameter `name`. */
export function Choice({ name, label, none, options }: ChoiceProps) {
  return (
    <select
      aria-label={label}
      value={param(name) ?? ""}
      onChange={({ currentTarget }) => setParams({ [name]: currentTarget.value })}
    >
      <option value="">{none}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}

type SwitchProps = { name: string; chosen: string; options: readonly string[] };

/** Two or three views of one thing; the chosen one is the link's parameter `name`. */
export function Switch({ name, chosen, options }: SwitchProps) {
  return (
    <div class="switch">
      {options.map((option) => (
        <button aria-pressed={option === chosen} onClick={() => setParams({ [name]: option })}>
          {option}
        </button>
      ))}
    </div>
  );
}
