import { Toaster, toast } from "sonner";
import { asError } from "../api/client";
import { Sentence } from "./text";
import "./toast.css";

/** Says that something was done, with an optional button such as Undo. It replaces one with the same `id`. */
export function announce(
  message: string,
  action?: { label: string; onClick: () => void },
  id?: string,
) {
  toast.success(message, { id, action, duration: action ? 10_000 : 4000 });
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
