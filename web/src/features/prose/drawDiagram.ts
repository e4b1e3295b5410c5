import mermaid from "mermaid";
import { resolveColors } from "@/core/colors";

const tokens = [
  "--surface-sunken",
  "--surface-raised",
  "--text",
  "--text-muted",
  "--border-strong",
  "--accent",
];

/** Draws Mermaid as the attributes of an image, in which nothing runs, loads or links, whatever the source says. */
export async function drawDiagram(source: string, darkMode: boolean) {
  const [background, surface, text, muted, border, accent] = resolveColors(document.body, tokens);
  mermaid.initialize({
    securityLevel: "stricter",
    suppressErrorRendering: true,
    theme: "base",
    themeVariables: {
      darkMode,
      background,
      fontSize: "13px",
      primaryColor: surface,
      primaryTextColor: text,
      primaryBorderColor: accent,
      secondaryColor: background,
      tertiaryColor: background,
      tertiaryBorderColor: border,
      edgeLabelBackground: background,
      noteBkgColor: surface,
      noteTextColor: text,
      noteBorderColor: border,
      lineColor: muted,
      textColor: text,
    },
    look: "classic",
    flowchart: { nodeSpacing: 24, rankSpacing: 28, padding: 8 },
  });
  const { svg } = await mermaid.render("diagram", source);
  const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  if (!(root instanceof SVGSVGElement)) throw new Error("The diagram is not a picture.");
  const { width, height } = root.viewBox.baseVal;
  return { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
}
