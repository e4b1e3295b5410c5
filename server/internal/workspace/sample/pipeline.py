import flowfile as ff

# Made-up data: two weeks of a small bike-share scheme.
trips = ff.read_csv("sample_bike_trips.csv")
docks = ff.read_csv("sample_bike_docks.csv")

# A trip of under two minutes is a bike that was put straight back.
rides = trips.filter(ff.col("minutes") >= 2)
located = rides.join(docks, on="dock_id")
districts = located.group_by("district").agg(
    ff.len().alias("trips"),
    ff.col("minutes").mean().round(1).alias("average_minutes"),
)
busiest = districts.sort("trips", descending=True)
