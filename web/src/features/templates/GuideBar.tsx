import { ArrowLeft, ArrowRight, Check, X } from "lucide-react";
import { Button, IconButton } from "@/ui/Button";
import { CopyButton } from "@/ui/CopyButton";
import { useGuide } from "./guide";
import { placeOf } from "./queries";
import styles from "./Templates.module.css";

const close = () => useGuide.setState({ step: 0 }, true);

/** Says what to do next with a template, and goes to where that is done. */
export default function GuideBar() {
  const { started, step } = useGuide();
  const current = started?.steps[step];
  if (!current) return null;
  const { title, steps } = started;
  const isLast = step === steps.length - 1;
  function go(to: number) {
    useGuide.setState({ step: to });
    if (steps[to]) location.hash = placeOf(steps[to]);
  }
  return (
    <section className={styles.guide} aria-label="Next steps of the template" data-tone="accent">
      <a href={placeOf(current)} title="Go to where this is done">
        <strong>{title}</strong> {step + 1} of {steps.length}
      </a>
      <p role="status">
        {current.text}
        {current.command && (
          <span className={styles.command}>
            <code>{current.command}</code>
            <CopyButton label="Copy the command" text={current.command} />
          </span>
        )}
      </p>
      <div>
        <IconButton icon={ArrowLeft} label="Back" isDisabled={step === 0} onPress={() => go(step - 1)} />
        <Button icon={isLast ? Check : ArrowRight} onPress={isLast ? close : () => go(step + 1)}>
          {isLast ? "Done" : "Next"}
        </Button>
        <IconButton icon={X} label="Close the guide" onPress={close} />
      </div>
    </section>
  );
}
