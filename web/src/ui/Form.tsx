import type { ComponentProps } from "react";
import { Form as AriaForm } from "react-aria-components";

type Props = Omit<ComponentProps<typeof AriaForm>, "onSubmit"> & { onSubmit(): void };

/** A form that is handled on the page, which the browser therefore does not leave. */
export function Form({ onSubmit, ...props }: Props) {
  return (
    <AriaForm
      {...props}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}
