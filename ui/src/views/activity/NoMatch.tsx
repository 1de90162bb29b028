import { SearchX } from "lucide-react";
import { Empty } from "../../components/states";

export const NoMatch = () => (
  <Empty icon={SearchX} title="Nothing matches">
    Try a word from a prompt, a command, an error or a file's name.
  </Empty>
);
