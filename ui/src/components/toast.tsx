import { Toaster, toast } from "sonner";
import { asError } from "../api/client";
import { Sentence } from "./text";
import "./toast.css";

/** Says that something was done, with an optional button such as Undo. */
export function announce(message: string, action?: { label: string; onClick: () => void }) {
  toast.success(message, { action, duration: action ? 10_000 : 4000 });
}

export function announceError(thrown: unknown) {
  const { code, message, hint } = asError(thrown);
  if (code === "cancelled") return;
  const description = hint && <Sentence text={hint} />;
  toast.error(<Sentence text={message} />, { id: message, description, duration: 10_000 });
}

export const Toasts = () => (
  <Toaster
    position="bottom-center"
    offset={20}
    toastOptions={{ unstyled: true, className: "toast" }}
  />
);
