import type { Diagnostic } from "@/api/schema";

export function ProblemText({ problem: { node, line, message, hint } }: { problem: Diagnostic }) {
  return (
    <>
      {node && `Line ${line}: `}
      {message}
      {hint && <br />}
      {hint}
    </>
  );
}
