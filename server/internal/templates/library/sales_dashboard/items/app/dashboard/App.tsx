import { useState } from "react";
import {
  Card, Chart, Grid, Page, Select, Stat, Table,
  useBackend,
} from "@headrace/kit";
import { backend } from "./wmill";

export default function App() {
  const [region, setRegion] = useState("");
  // backend/sales.yaml names the pipeline.
  const sales = useBackend(backend.sales);
  const data = sales.data?.filter(
    (row) => !region || row.region === region);
  const rows = { ...sales, data };
  const total = (column: "revenue" | "orders") =>
    data?.reduce((sum, row) => sum + row[column], 0);

  const filter = (
    <Select label="Region" all="All"
      options={sales.data?.map((row) => row.region)}
      value={region} onChange={setRegion} />
  );
  return (
    <Page title="Sales" description="Made-up orders"
      actions={filter}>
      <Grid>
        <Stat label="Revenue" value={total("revenue")}
          format="EUR" />
        <Stat label="Orders" value={total("orders")} />
      </Grid>
      <Card title="Revenue by month">
        <Chart rows={rows} x="month" y="revenue"
          series="region" stacked />
      </Card>
      <Card title="Revenue by product">
        <Chart rows={rows} kind="pie" x="product"
          y="revenue" />
      </Card>
      <Card>
        <Table rows={rows} search />
      </Card>
    </Page>
  );
}
