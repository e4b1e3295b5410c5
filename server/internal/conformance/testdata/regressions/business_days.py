import polars as pl
from datetime import date, timedelta
a = pl.col("a")
holidays = [date(2024,12,25), date(2024,12,26), date(2024,12,28), date(2025,1,1), date(1969,12,31)]
df = pl.LazyFrame({"a":[date(2024,12,20),date(2024,12,25),date(2024,12,28),date(2025,1,2),None,date(1969,12,30)],"n":[3,0,-2,-4,1,1]})
df = df.select(b=a.dt.is_business_day(holidays=holidays),f=a.dt.add_business_days("n",holidays=holidays,roll="forward"),k=a.dt.add_business_days("n",holidays=holidays,roll="backward",week_mask=[False,True,True,True,False,True,False]),c=pl.business_day_count("a",date(2024,12,26),holidays=holidays),r=a.dt.replace(day=1),y=a.dt.century())
