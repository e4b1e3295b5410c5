import type { ReactNode } from "react";
import { FileTrigger } from "react-aria-components";
import { upload } from "./uploads";

/** Makes the button inside it pick files to upload. */
export function FilePicker({ children }: { children: ReactNode }) {
  return (
    <FileTrigger allowsMultiple onSelect={(files) => upload([...(files ?? [])])}>
      {children}
    </FileTrigger>
  );
}
