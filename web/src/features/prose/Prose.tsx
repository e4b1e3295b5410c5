import parse, { attributesToProps, type DOMNode, domToReact, Element, Text } from "html-react-parser";
import { memo } from "react";
import { stepHref } from "@/core/route";
import { Diagram } from "./Diagram";
import { Listing } from "./Listing";
import styles from "./Prose.module.css";

interface Props {
  /** As the server rendered it, which has made it safe. */
  html: string;
  /** For text that links to steps. */
  pipeline?: string;
  /** Called in place of following a link to a step. */
  onStep?(id: string): void;
}

/** A model's answer, or a page of the manual. React patches it as it grows, so a selection or the focus in it stays. */
export const Prose = memo(function Prose({ html, pipeline, onStep }: Props) {
  const inside = (element: Element) => domToReact(element.children as DOMNode[], { replace });

  function replace(node: DOMNode) {
    if (!(node instanceof Element)) return;
    const step = node.attribs["data-step"];
    if (step && pipeline) {
      return (
        <a
          {...attributesToProps(node.attribs)}
          href={stepHref(pipeline, step)}
          onClick={(event) => {
            event.preventDefault();
            onStep?.(step);
          }}
        >
          {inside(node)}
        </a>
      );
    }
    if (node.name === "table") {
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <table tabIndex={0}>{inside(node)}</table>
      );
    }
    const [code] = node.children;
    if (node.name !== "pre" || !(code instanceof Element)) return;
    const text = code.children.map((child) => (child instanceof Text ? child.data : "")).join("");
    const language = code.attribs.class?.replace("language-", "");
    return language === "mermaid" ? <Diagram source={text} /> : <Listing title={language} text={text} />;
  }

  return <div className={styles.prose}>{parse(html, { replace })}</div>;
});
