import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { ErrorBoundary } from "react-error-boundary";
import { queryClient } from "./api/queries";
import { App } from "./features/shell/App";
import { Crashed } from "./ui/Crashed";
import { Toasts } from "./ui/Toasts";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <ErrorBoundary FallbackComponent={Crashed}>
        <App />
      </ErrorBoundary>
      <Toasts />
    </QueryClientProvider>
  </StrictMode>,
);
