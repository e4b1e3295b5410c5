import { Activity, SearchX } from "lucide-react";
import { lazy } from "react";
import { runsHref, useRoute } from "@/core/route";
import { Page } from "@/ui/Page";
import lists from "../items/Lists.module.css";
import { type Filters, periods, RunFilters } from "./RunFilters";
import { type RunFilter, RunTable, useRuns } from "./RunTable";

const RunPage = lazy(() => import("./RunPage"));

/** One run, or the list with the filters that the address holds. */
export default function RunsPage() {
  const parts = useRoute("runs")?.filter(Boolean) ?? [];
  const [id] = parts;
  if (id && !id.includes("=")) return <RunPage key={id} id={id} />;
  return <List filters={Object.fromEntries(parts.map((part) => part.split(/=(.*)/s, 2)))} />;
}

function List({ filters }: { filters: Filters }) {
  const { period, ...filter } = filters;
  // The server judges the values, and a list of one is written as that one.
  const listing = useRuns(filter as RunFilter, periods.find(({ id }) => id === period)?.milliseconds);
  return (
    <Page title="Runs">
      <div className={lists.body}>
        <RunFilters
          filters={filters}
          users={listing.rows?.map(({ author }) => author) ?? []}
          onChange={(changed) => location.replace(runsHref({ ...filters, ...changed }))}
        />
        <RunTable
          listing={listing}
          empty={
            Object.keys(filters).length > 0
              ? {
                  icon: SearchX,
                  title: "No run matches",
                  text: "New runs that match appear here as they start.",
                }
              : {
                  icon: Activity,
                  title: "No runs yet",
                  text: "Every run of a pipeline, script or workflow appears here.",
                }
          }
        />
      </div>
    </Page>
  );
}
