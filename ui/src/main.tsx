import "./styles/tokens.css";
import "./styles/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { cache } from "./api/hooks";
import { App } from "./shell/App";
import { connect } from "./shell/connect";
import { setTheme, useTheme } from "./shell/theme";

setTheme(useTheme.getState());
await connect();
createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={cache}>
    <App />
  </QueryClientProvider>,
);
