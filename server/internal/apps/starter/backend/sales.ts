// This runs on the server. The page calls it as backend.sales({ region }).
export async function main(region: string = "") {
  const rows = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"].flatMap((month, index) => [
    { month, region: "North", revenue: 4200 + 610 * index },
    { month, region: "South", revenue: 3100 + 240 * index * index },
  ]);
  return rows.filter((row) => !region || row.region === region);
}
