import { type ComponentType, useEffect, useState } from "react";
import { Loading } from "../components/states";

/**
 * A component whose code is loaded apart from start-up. React's `lazy` suspends even when the code
 * is already there, and then holds its fallback for 300 ms.
 */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let loaded: ComponentType<Props> | undefined;
  async function preload() {
    loaded ??= await load();
  }
  function Deferred(props: Props) {
    const [, setReady] = useState(!!loaded);
    useEffect(() => void preload().then(() => setReady(true)), []);
    const Component = loaded;
    return Component ? <Component {...props} /> : <Loading />;
  }
  return Object.assign(Deferred, { preload });
}
