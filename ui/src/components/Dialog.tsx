import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "./Button";
import "./Dialog.css";

type ModalProps = { className: string; onClose: () => void; children: ReactNode };

/** Holds the focus while it is mounted, and gives it back afterwards. */
export function Modal({ className, onClose, children }: ModalProps) {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className={`modal ${className}`}
          aria-describedby={undefined}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export const ModalTitle = Radix.Title;

type Props = {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  /** The main button. Enter in a field presses it. */
  action?: { label: string; run: () => void; danger?: boolean; busy?: boolean; disabled?: boolean };
  /** Shown at the left of the buttons. */
  footer?: ReactNode;
  onClose: () => void;
  children?: ReactNode;
};

/** Open for as long as it is rendered. */
export function Dialog({ title, description, wide, action, footer, onClose, children }: Props) {
  return (
    <Modal className={wide ? "dialog dialog-wide" : "dialog"} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          action?.run();
        }}
      >
        <header>
          <ModalTitle>{title}</ModalTitle>
          {description && <p className="soft">{description}</p>}
        </header>
        {children && <div className="dialog-body stack">{children}</div>}
        {action && (
          <footer className="row">
            <div className="grow">{footer}</div>
            <Button onClick={onClose}>Cancel</Button>
            <Button
              type="submit"
              variant={action.danger ? "danger" : "primary"}
              busy={action.busy}
              disabled={action.disabled}
            >
              {action.label}
            </Button>
          </footer>
        )}
        <IconButton icon={X} label="Close" onClick={onClose} />
      </form>
    </Modal>
  );
}
