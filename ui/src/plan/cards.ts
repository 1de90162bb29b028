// Tasks and features as the cards that edits name.

import type { CardId } from "../api/bindings";
import { showFeature, showTask } from "../shell/navigation";

export const taskCard = (id: string): CardId => ({ kind: "task", id });
/** `task 3`. It also serves as a key. */
export const nameOf = ({ kind, id }: CardId) => `${kind} ${id}`;
export const showCard = ({ kind, id }: CardId) => (kind === "task" ? showTask : showFeature)(id);
