import * as Plot from "@observablehq/plot";
import type { Drawing, Point } from "@/api/schema";
import { resolveColors } from "@/core/colors";

interface Size {
  width: number;
  height: number;
}

const seriesTokens = [1, 2, 3, 4, 5, 6, 7, 8].map((index) => `--series-${index}`);
const characterWidth = 6.4;
const lineHeight = 16;
const exact = new Intl.NumberFormat("en", { maximumSignificantDigits: 12 });

const cut = (text: string, length: number) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

const longest = (texts: string[]) => Math.max(...texts.map(({ length }) => length));

/** Draws a chart as one SVG element that holds its title, legend and notes. */
export function plot(drawing: Drawing, title: string, { width, height }: Size, within: HTMLElement) {
  const [text, surface, ...colors] = resolveColors(within, ["--text", "--surface", ...seriesTokens]);
  const { series = [], notes = [], categories = [] } = drawing;
  const marginLeft = 60;
  const marginRight = 24 + (series.length > 0 ? 12 + characterWidth * Math.min(18, longest(series)) : 0);
  const band = (width - marginLeft - marginRight) / categories.length / characterWidth;
  const slanted = band < 10 && categories.some(({ length }) => length > band);
  // Labels that would overlap even when slanted stand upright, and past that some are left out.
  const crowded = band * characterWidth < 20;
  const labelEvery = Math.ceil(10 / (band * characterWidth));
  // The ticks of dates take two lines.
  const axisHeight = slanted ? 72 : drawing.scale === "moment" ? 48 : 36;
  const marginBottom = axisHeight + notes.length * lineHeight;
  const sideBySide = drawing.kind === "bar" && series.length > 1 && !drawing.stacked;

  const label = cut(drawing.x_title, 60);
  const axis = { label, labelAnchor: "center", labelArrow: false, labelOffset: axisHeight - 4 } as const;
  const categoryAxis = {
    ...axis,
    type: "band",
    domain: categories.map((_, index) => index),
    ticks: categories.flatMap((_, index) => (index % labelEvery ? [] : index)),
    tickFormat: (index: number) =>
      cut(categories[index] ?? "", slanted ? (crowded ? 8 : 12) : Math.floor(band)),
    tickRotate: slanted ? (crowded ? -90 : -35) : 0,
    padding: 0.2,
  } as const;
  const scales: Record<Drawing["scale"], Plot.ScaleOptions> = {
    category: categoryAxis,
    number: { ...axis, type: "linear" },
    moment: { ...axis, type: "utc" },
    clock: { ...axis, type: "utc", tickFormat: "%H:%M:%S" },
  };
  const caption = (words: string, options: Plot.TextOptions) =>
    Plot.text([words], { text: (line) => line.replaceAll("\n", " "), facet: "super", ...options });

  const svg = Plot.plot({
    width,
    height,
    marginLeft,
    marginRight,
    marginBottom,
    marginTop: 40,
    figure: false,
    ariaLabel: [title, ...notes].join(". "),
    style: {
      color: text,
      backgroundColor: surface,
      fontSize: "11px",
      fontFamily: getComputedStyle(within).fontFamily,
    },
    x: sideBySide ? { type: "band", axis: null, padding: 0.05 } : scales[drawing.scale],
    ...(sideBySide && { fx: { ...categoryAxis, axis: "bottom" } }),
    y: {
      label: cut(drawing.y_title, 60),
      labelArrow: false,
      grid: true,
      nice: true,
      tickFormat: shortNumber,
    },
    color: { type: "ordinal", domain: colors.map((_, index) => index), range: colors },
    marks: [
      ...marksOf(drawing, sideBySide),
      caption(cut(title, 80), { frameAnchor: "top", dy: -34, fontSize: 13, fontWeight: 600 }),
      ...notes.map((note, index) =>
        caption(note, {
          frameAnchor: "bottom-left",
          dx: 12 - marginLeft,
          dy: marginBottom - 4 - (notes.length - 1 - index) * lineHeight,
          fontStyle: "italic",
        }),
      ),
      ...series.flatMap((name, index) => {
        const place = { frameAnchor: "top-right", textAnchor: "start", dy: index * lineHeight - 16 } as const;
        return [
          caption("■", { ...place, dx: 14, fill: colors[index] }),
          caption(cut(name, 18), { ...place, dx: 28 }),
        ];
      }),
    ],
  });
  // The whole is one picture. Its parts' labels are not allowed without a role of their own.
  svg.setAttribute("role", "img");
  for (const part of svg.querySelectorAll("g")) part.ariaHidden = "true";
  svg.style.setProperty("--plot-background", surface ?? null);
  return svg;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 5 });
const shortNumber = (value: number) =>
  Math.abs(value) < 1e15 ? compact.format(value) : value.toExponential();

function marksOf({ kind, points, series, x_title, y_title }: Drawing, sideBySide: boolean): Plot.Markish[] {
  const seriesOf = (point: Point) => point.series ?? 0;
  const title = (point: Point) =>
    [`${x_title}: ${point.label}`, series?.[seriesOf(point)], `${y_title}: ${exact.format(point.y)}`]
      .filter(Boolean)
      .join("\n");
  const mark = { x: "x", y: "y", fill: seriesOf, title, tip: true };
  switch (kind) {
    case "bar":
      return [Plot.barY(points, sideBySide ? { ...mark, x: seriesOf, fx: "x" } : mark), Plot.ruleY([0])];
    case "histogram":
      return [
        Plot.rectY(points, { ...mark, x: undefined, x1: "x", x2: (point) => point.end ?? 0, insetRight: 1 }),
        Plot.ruleY([0]),
      ];
    case "line":
      return [
        Plot.lineY(points, { x: "x", y: "y", stroke: seriesOf, z: seriesOf }),
        Plot.dot(points, { ...mark, r: points.length > 100 ? 1 : 2.5 }),
      ];
    case "scatter":
      return [Plot.dot(points, { ...mark, r: 2.5, fillOpacity: points.length > 500 ? 0.45 : 0.8 })];
  }
}
