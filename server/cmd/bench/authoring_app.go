package main

import (
	"context"
	"errors"
	"strings"

	"headrace/server/internal/instance"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/openflow"
)

const dashboardRequest = "Make a dashboard of revenue by month from my sales pipeline, with a region filter and a button that runs the refresh workflow"

const dashboardApp = `=== App.tsx ===
import { useState } from "react";
import { Button, Card, Chart, Grid, Page, Select, Stat, Table, useBackend } from "@headrace/kit";
import { backend } from "./wmill";

export default function App() {
  const [region, setRegion] = useState("");
  const sales = useBackend(backend.sales);
  const rows = { ...sales, data: sales.data?.filter((row) => !region || row.region === region) };
  async function refresh() {
    await backend.refresh();
    sales.reload();
  }
  const actions = (
    <>
      <Select label="Region" all="All" options={sales.data?.map((row) => row.region)} value={region} onChange={setRegion} />
      <Button variant="primary" onClick={refresh}>Refresh</Button>
    </>
  );
  return (
    <Page title="Revenue" actions={actions}>
      <Grid>
        <Stat label="Total" format="USD" value={rows.data?.reduce((sum, row) => sum + row.revenue, 0)} />
      </Grid>
      <Card title="Revenue by month">
        <Chart rows={rows} x="month" y="revenue" />
      </Card>
      <Card>
        <Table rows={rows} columns={["month", "region", { key: "revenue", format: "USD" }]} />
      </Card>
    </Page>
  );
}
=== backend/sales.yaml ===
{type: pipeline, path: f/sales/sales}
=== backend/refresh.yaml ===
{type: flow, path: f/sales/refresh}
`

// furnishSales deploys what the dashboard runs.
func furnishSales(ctx context.Context, in *instance.Instance) error {
	const pipeline = `import flowfile as ff
monthly = ff.read_csv("sales.csv").group_by("month", "region").agg(ff.col("amount").sum().alias("revenue"))
`
	const workflow = "summary: Refresh the sales figures\nvalue: {modules: [{id: a, value: {type: identity}}]}\n"
	err := in.Workspace.KeepFile(workspace.Owner, "sales.csv", strings.NewReader("month,region,amount\n2025-01,North,1200\n"))
	_, noPipeline := in.Workspace.Put(ctx, workspace.Owner, workspace.PipelineKind, "f/sales/sales", change.Files{change.CodeFile: pipeline})
	_, noWorkflow := in.Workspace.Put(ctx, workspace.Owner, workspace.WorkflowKind, "f/sales/refresh", change.Files{openflow.File: workflow})
	return errors.Join(err, noPipeline, noWorkflow)
}

func writeDashboard(path, code string) llmtest.Reply {
	return toolCall("write", map[string]any{"kind": "app", "path": path, "summary": "Revenue by month", "code": code})
}

// roundaboutDashboard looks up what it has been told, and makes a mistake.
func roundaboutDashboard() []llmtest.Reply {
	const path = "u/admin/roundabout"
	return []llmtest.Reply{
		toolCall("get_runnable_details", map[string]any{"path": "f/sales/sales"}),
		writeDashboard(path, strings.Replace(dashboardApp, "backend.refresh()", "backend.reload()", 1)),
		toolCall("patch", map[string]any{"kind": "app", "path": path, "edits": []map[string]string{{"old": "backend.reload()", "new": "backend.refresh()"}}}),
	}
}
