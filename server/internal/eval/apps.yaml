# The fields are those of codeTask, in code.go, and of visitStep, in visit.go. A solution to each is in testdata/solutions.txtar.
- name: sales_dashboard
  request: Make a dashboard of revenue by month from my sales pipeline, with a region filter and a button that runs the refresh workflow.
  files:
    sales.csv: |
      sold,region,amount
      2025-01-04,North,1200
      2025-01-19,North,317
      2025-01-22,South,2843
      2025-02-03,North,3671
      2025-02-11,South,900
      2025-02-25,South,58
      2025-03-09,North,2209
      2025-03-30,South,4126
  deployed:
    - kind: pipeline
      path: f/sales/sales
      files:
        pipeline.py: |
          import flowfile as ff
          sales = ff.read_csv("sales.csv").with_columns(ff.col("sold").cast(ff.String).str.slice(0, 7).alias("month"))
          monthly = sales.group_by("month", "region").agg(ff.col("amount").sum().alias("revenue")).sort("month", "region")
    - kind: workflow
      path: f/sales/refresh
      files:
        flow.yaml: |
          summary: Refresh the sales figures
          value: {modules: [{id: a, value: {type: identity}}]}
  visit:
    - {see: [[4360, 1517], [4629, 3671], [6335, 2209], [4360, 2843]], ran: {f/sales/refresh: 0}}
    - {fill: region, to: North}
    - {see: [1517, 3671, 2209], gone: [2843, 958, 4126, 4360]}
    - {fill: region, to: South}
    - {see: [2843, 958, 4126], gone: [1517, 3671, 2209, 4360]}
    - {press: refresh}
    - {ran: {f/sales/refresh: 1}}

- name: split_bill
  request: >-
    Make an app that splits a bill, with no back end. It has the fields Bill, Tip percent and People, and shows as I type what each person pays, rounded up to a whole cent.
    With fewer than one person it shows "Need at least one person" in place of the amount.
  visit:
    - {fill: bill, to: 187.4}
    - {fill: tip, to: 12}
    - {fill: people, to: 3}
    - {see: [69.97], gone: [Need at least one person]}
    - {fill: people, to: 0}
    - {see: [Need at least one person], gone: [69.97, Infinity, NaN, ∞]}
    - {fill: people, to: 7}
    - {see: [29.99], gone: [Need at least one person]}

- name: chores
  request: >-
    Make an app for a shared list of chores, which the server must remember in its state. A field Chore and a button Add put one at the end.
    Show them in a table, each row with a button Remove, and show the count as in "2 open".
  visit:
    - {see: [0 open]}
    - {fill: chore, to: Oil the gate}
    - {press: add}
    - {rows: [[Oil the gate]], see: [1 open]}
    - {reload: true, see: [1 open]}
    - {fill: chore, to: <b>Clear</b> the weir}
    - {press: add}
    - {rows: [[Oil the gate], [<b>Clear</b> the weir]], see: [2 open]}
    - {press: remove, in: Oil the gate}
    - {see: [1 open], gone: [Oil the gate]}
    - {reload: true, rows: [[the weir]], see: [1 open], gone: [Oil the gate]}

- name: reorder
  request: >-
    Make an app over my shortages pipeline. A field Threshold, 10 at first, sets the pipeline's parameter as I type.
    Show a table of the parts with their units on hand and what it costs to bring each up to the threshold, the dearest first, and the total of those costs.
  files:
    parts.csv: "part,on_hand,unit_cost\nAxle,4,131\nBearing,25,17\nCog,9,43\nDamper,1,59\nFlange,14,211\n"
  deployed:
    - kind: pipeline
      path: f/plant/shortages
      files:
        pipeline.py: |
          import flowfile as ff
          under = ff.param("under", ff.Int64)
          short = ff.read_csv("parts.csv").filter(ff.col("on_hand") < under).sort("part")
  visit:
    - {rows: [[Axle, 4, 786], [Damper, 1, 531], [Cog, 9, 43]], see: [1360], gone: [Flange, Bearing]}
    - {fill: threshold, to: 20}
    - {rows: [[Axle, 2096], [Flange, 1266], [Damper, 1121], [Cog, 473]], see: [4956], gone: [Bearing]}

- name: freight_form
  request: >-
    Make an app with a form for the freight_quote script: Zone (a choice), Weight in kg, and a button Get quote. Show the price in dollars and the days that it takes.
    If the script refuses, show its message and no earlier quote. Call it only when the button is pressed.
  deployed:
    - kind: script
      path: f/freight/freight_quote
      files:
        script.ts: |
          export async function main(zone: "coastal" | "inland" | "islands", grams: number) {
            if (grams > 30000) throw new Error("Too heavy for one parcel");
            const rate = { coastal: 113, inland: 171, islands: 349 }[zone];
            return { price_cents: 450 + Math.ceil(grams / 1000) * rate, transit: { days: zone === "islands" ? 19 : 13 } };
          }
  visit:
    - {fill: zone, to: islands}
    - {fill: weight, to: 6.5}
    - {press: get quote}
    - {see: [28.93, 19], ran: {f/freight/freight_quote: 1}}
    - {fill: zone, to: inland}
    - {fill: weight, to: 31}
    - {press: get quote}
    - {see: [Too heavy for one parcel], gone: [28.93]}
    - {fill: weight, to: 2}
    - {press: get quote}
    - {see: [7.92, 13], gone: [Too heavy]}

- name: account_browser
  request: >-
    Make an app over the REST API in the resource f/shop/api. GET /accounts gives [{id, name}], and GET /accounts/ID/invoices gives [{number, cents, paid}].
    List the accounts in a table, each row with a button Invoices. That shows the numbers of the account's unpaid invoices, and what it owes in dollars.
  api:
    /accounts: [[{id: 7, name: Mill Works}, {id: 8, name: Harbour Supplies}]]
    /accounts/7/invoices: [[{number: INV-A, cents: 12050, paid: false}, {number: INV-B, cents: 999, paid: true}, {number: INV-C, cents: 3025, paid: false}]]
    /accounts/8/invoices: [[{number: INV-D, cents: 210433, paid: false}]]
  visit:
    - {rows: [[Mill Works], [Harbour Supplies]], gone: [INV-A, INV-D]}
    - {press: invoices, in: Mill Works}
    - {see: [INV-A, INV-C, 150.75], gone: [INV-B, INV-D]}
    - {reload: true, rows: [[Harbour Supplies]]}
    - {press: invoices, in: Harbour Supplies}
    - {see: [INV-D, 2104.33], gone: [INV-A]}

- name: fleet
  request: Add to this app's table a column with each boat's fuel per trip, rounded to a whole number, and a field Find that keeps the boats whose name holds its text, in any letter case. The count must follow it.
  start:
    App.tsx: |
      import { Page, useBackend } from "@headrace/kit";
      import { Boats } from "./components/Boats";
      import { backend } from "./wmill";

      export default function App() {
        const boats = useBackend(backend.boats);
        return (
          <Page title="Fleet">
            <p>{boats.data?.length} in the list</p>
            <Boats boats={boats.data} />
          </Page>
        );
      }
    components/Boats.tsx: |
      import { Table } from "@headrace/kit";

      export function Boats({ boats }: { boats?: { name: string; trips: number }[] }) {
        return <Table rows={boats} columns={["name", "trips"]} />;
      }
    backend/boats.ts: |
      const log = [["Heron", 410], ["Otter", 95], ["Heron", 385], ["Sea Otter", 1260], ["Heron", 377], ["Otter", 131]] as const;

      export async function main() {
        const names = [...new Set(log.map(([name]) => name))];
        return names.map((name) => ({ name, trips: log.filter(([boat, _fuel]) => boat === name).length }));
      }
  visit:
    - {rows: [[Heron, 3, 391], [Otter, 2, 113], [Sea Otter, 1, 1260]], see: [3 in the list]}
    - {fill: find, to: oTT}
    - {rows: [[Otter, 113], [Sea Otter, 1260]], see: [2 in the list], gone: [Heron]}

- name: gauge
  request: This app does not build, and when it last did, its total was wrong and Record left the table as it was. Mend all three.
  start:
    App.tsx: |
      import { Form, NumberField, Page, Stats, Table, useBackend } from "@headrace/kit";
      import { totalOf } from "./total";
      import { backend } from "./wmill";

      export default function App() {
        const readings = useBackend(backend.readings, {});
        return (
          <Page title="Rain gauge">
            <Stats label="Total" value={totalOf(readings.data ?? [])} />
            <Form submit="Record" onSubmit={({ mm }) => backend.readings({ add: mm })}>
              <NumberField label="Rainfall" name="mm" required />
            </Form>
            <Table rows={readings} />
          </Page>
        );
      }
    total.ts: |
      export const totalOf = (rows: { mm: string }[]) => rows.reduce((sum, row) => sum + row.mm, 0);
    backend/readings.ts: |
      import * as wmill from "windmill-client";

      export async function main(add?: number) {
        const readings: number[] = (await wmill.getState()) ?? [12.5, 31];
        if (add != null) await wmill.setState([...readings, add]);
        return readings.map((mm, at) => ({ day: at + 1, mm: mm.toFixed(1) }));
      }
  visit:
    - {rows: [[12.5], [31]], see: [43.5]}
    - {fill: rainfall, to: 8.2}
    - {press: record}
    - {rows: [[12.5], [31], [8.2]], see: [51.7]}
