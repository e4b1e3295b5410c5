import { useState } from "react";
import {
  Card, Chart, Grid, Page, Select, Stat, Table,
  useBackend,
} from "@headrace/kit";
import { backend } from "./wmill";

export default function App() {
  const [region, setRegion] = useState("");
  // This calls backend/sales.ts.
  const sales = useBackend(backend.sales, { region });
  const total = sales.data?.reduce(
    (sum, row) => sum + row.revenue, 0);

  const filter = (
    <Select label="Region" all="All"
      options={["North", "South"]}
      value={region} onChange={setRegion} />
  );
  return (
    <Page title="Sales" description="Made-up figures"
      actions={filter}>
      <Grid>
        <Stat label="Revenue" value={total}
          format="USD" />
        <Stat label="Rows" value={sales.data?.length} />
      </Grid>
      <Card title="Revenue by month">
        <Chart rows={sales} x="month" y="revenue"
          series="region" stacked />
      </Card>
      <Card>
        <Table rows={sales} />
      </Card>
    </Page>
  );
}
