import { readFileSync } from "node:fs";
import path from "node:path";
import { code } from "./model";
import { root } from "./programs";

const read = (name: string) =>
  readFileSync(path.join(root, "server/internal/conformance/testdata/data", name), "utf8");

export const files = { "orders.csv": read("orders.csv"), "customers.csv": read("customers.csv") };

export const sentence =
  "keep the paid EUR orders, join customers on customer_id, total quantity times unit price by city, largest first";

export const reply = code(
  '# "paid" is taken to be status == "paid"',
  "# Totals are rounded to cents",
  'orders = ff.read_csv("orders.csv")',
  'customers = ff.read_csv("customers.csv")',
  'paid = orders.filter((ff.col("status") == "paid") & (ff.col("currency") == "EUR"))',
  'joined = paid.join(customers, on="customer_id")',
  'by_city = joined.group_by("city").agg(total=(ff.col("quantity") * ff.col("unit_price")).sum().round(2))',
  'largest = by_city.sort("total", descending=True)',
);

/** What Polars gives for that code. */
export const totals = [
  ["Berlin", "2254.26"],
  [null, "1663.25"],
  ["Utrecht", "681.3"],
  ["Oslo", "590.75"],
  ["Ávila", "583.97"],
  ["Malmö", "523.4"],
  ["Tromsø", "438.2"],
  ["Lyon", "327.24"],
  ["München", "278.25"],
];

export const totalsShown = totals.map((row) => row.map((cell) => cell ?? "null"));
