import type { ProjectRequest } from "../../api/bindings";
import { openProject } from "../../shell/connect";
import { showView, useNavigation } from "../../shell/navigation";
import { requestKey } from "./requests";

/** Panes and other views are of the open project, so this makes it the request's. False if it cannot. */
export async function enterProject(request: ProjectRequest) {
  const inside = () => useNavigation.getState().root === request.root;
  if (!inside()) await openProject(request.root);
  showView("inbox", requestKey(request));
  return inside();
}
