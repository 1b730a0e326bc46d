// Small controls that every tab uses.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useKeys } from "./hooks";
import { Icon, type IconName } from "./Icon";

export interface ButtonProps {
  label: string;
  icon?: IconName;
  /** "bare" shows the icon alone. */
  kind?: "primary" | "quiet" | "bare" | undefined;
  shortcut?: string;
  disabled?: boolean;
  /** Whether a double click or a held key acts more than once. */
  repeats?: boolean;
  onClick: () => void;
}

/** When disabled it stays focusable, so that a keyboard does not lose its place. */
export function Button({ label, icon, kind, shortcut, disabled, repeats, onClick }: ButtonProps) {
  const press = () => disabled || onClick();
  useKeys(shortcut ? { [shortcut]: press } : {});
  const title = shortcut ? `${label} (${shortcut})` : kind === "bare" ? label : undefined;
  return (
    <button
      type="button"
      class={`button ${kind ?? ""}`}
      title={title}
      aria-keyshortcuts={shortcut}
      aria-disabled={disabled}
      data-repeats={repeats}
      onClick={press}
    >
      {icon && <Icon name={icon} />}
      <span class={kind === "bare" ? "unseen" : undefined}>{label}</span>
    </button>
  );
}

type LinkProps = Pick<ButtonProps, "label" | "icon"> & { href: string; onClick?: () => void };

export function LinkButton({ label, icon, href, onClick }: LinkProps) {
  return (
    <a class="button" href={href} onClick={onClick} onAuxClick={onClick}>
      {icon && <Icon name={icon} />}
      {label}
    </a>
  );
}

interface ChoiceProps<T extends string> {
  label: string;
  options: Record<T, ComponentChildren>;
  value: T;
  onChange: (value: T) => void;
}

export function Choice<T extends string>({ label, options, value, onChange }: ChoiceProps<T>) {
  return (
    <fieldset class="choice">
      <legend>{label}</legend>
      <div>
        {(Object.keys(options) as T[]).map((option) => (
          <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
            {options[option]}
          </button>
        ))}
      </div>
    </fieldset>
  );
}

type SelectProps<T extends string> = ChoiceProps<T> & { hidesLabel?: boolean };

export function Select<T extends string>({ label, options, value, onChange, hidesLabel }: SelectProps<T>) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={hidesLabel ? "unseen" : undefined}>
        {label}
      </label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {(Object.keys(options) as T[]).map((option) => (
          <option key={option} value={option}>
            {options[option]}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Switch({ label, isOn, onChange }: { label: string; isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <button type="button" class="switch" role="switch" aria-checked={isOn} onClick={() => onChange(!isOn)}>
      {label}
    </button>
  );
}

interface StepperProps {
  ply: number;
  last: number;
  onShow: (ply: number) => void;
  /** Whether the arrow keys step too. In a game they move the board's focus. */
  arrows?: boolean;
}

export function Stepper({ ply, last, onShow, arrows = true }: StepperProps) {
  const to = (other: number) => () => other >= 0 && other <= last && onShow(other);
  useKeys(arrows ? { ArrowLeft: to(ply - 1), ArrowRight: to(ply + 1), Home: to(0), End: to(last) } : {});
  const button = (icon: IconName, label: string, target: number, more?: Partial<ButtonProps>) => (
    <Button kind="bare" icon={icon} label={label} disabled={target === ply} onClick={to(target)} {...more} />
  );
  return (
    <div class="row stepper">
      {button("first", "First position", 0)}
      {button("previous", "Previous move", Math.max(ply - 1, 0), { shortcut: "k", repeats: true })}
      {button("next", "Next move", Math.min(ply + 1, last), { shortcut: "j", repeats: true })}
      {button("last", "Last move", last)}
    </div>
  );
}

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: DialogProps) {
  const [ref, id] = [useRef<HTMLDialogElement>(null), useId()];
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing gives the focus back, which removal alone would not.
    return () => dialog?.close();
  }, [ref]);
  // `closedby="any"` would also close it at the second click of the double click that opened it.
  const beganOutside = useRef(false);
  const isOutside = ({ target, clientX, clientY }: MouseEvent) => {
    const box = target === ref.current && ref.current?.getBoundingClientRect();
    return Boolean(box && (clientX < box.left || clientX > box.right || clientY < box.top || clientY > box.bottom));
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes a modal dialog.
    <dialog
      ref={ref}
      aria-labelledby={id}
      onClose={onClose}
      onPointerDown={(event) => {
        beganOutside.current = isOutside(event);
      }}
      onClick={(event) => beganOutside.current && isOutside(event) && onClose()}
    >
      <h2 id={id}>{title}</h2>
      {children}
      <Button kind="bare" icon="close" label="Close" onClick={onClose} />
    </dialog>
  );
}

interface DialogButtonProps extends Pick<ButtonProps, "label" | "icon"> {
  title?: string;
  /** It is called only while the dialog is open. */
  content: (close: () => void) => ComponentChildren;
}

export function DialogButton({ label, icon, title = label, content }: DialogButtonProps) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button icon={icon} label={label} onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title={title} onClose={close}>
          {content(close)}
        </Dialog>
      )}
    </>
  );
}

export interface Question {
  title: string;
  text: string;
  verb: string;
  onYes: () => void;
}

export function Confirm({ title, text, verb, onYes, onClose }: Question & { onClose: () => void }) {
  const agree = () => {
    onClose();
    onYes();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{text}</p>
      <div class="row">
        <Button kind="primary" label={verb} onClick={agree} />
        <Button label="Cancel" onClick={onClose} />
      </div>
    </Dialog>
  );
}
