package grammar

import (
	"math/rand/v2"
	"strings"
	"testing"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

func column(name string, kind types.Kind) types.Column {
	return types.Column{Name: name, Type: types.Of(kind)}
}

var shop = Scope{
	Readers: []string{`ff.read_csv("sales.csv")`, `ff.read_excel("a \"b\".xlsx", sheet_name="Q1")`},
	Frames: []Frame{
		{"sales", []types.Column{
			column("id", types.Int64), column("shop", types.String), column("price", types.Float64), column("qty", types.Int64),
			column("day", types.Date), column("at", types.Datetime), column("paid", types.Boolean), column(`größe "cm"`, types.Float64),
		}},
		{"shops", []types.Column{column("shop", types.String), column("code", types.Int32), column("opened", types.Date)}},
	},
	Removable: []string{"shops"},
}

func TestAllowsWhatPeopleWrite(t *testing.T) {
	g := parse(t, NewWriter().Step(shop))
	for step := range strings.Lines(`ff.read_csv("sales.csv")
ff.read_excel("a \"b\".xlsx", sheet_name="Q1")
ff.concat([sales, sales], how="diagonal_relaxed")
sales.filter(ff.col("größe \"cm\"") > 1.5)
sales.filter((ff.col("shop") == "Ávila") & ~ff.col("paid") | (ff.col("day") >= ff.date(2024, 1, 1)))
sales.filter(~ff.col("shop").is_in(["a", "b"]))
sales.filter(ff.col("price") * ff.col("qty") > ff.col("price").mean() * 2)
sales.filter(((ff.col("at") - ff.col("day")).dt.total_days() > 3) & ff.col("day").dt.month().is_between(10, 12))
sales.filter(ff.col("shop").str.to_lowercase().str.contains(r"^\d+"))
sales.filter(ff.col("day").is_between(ff.date(2024, 1, 1), ff.date(2024, 3, 31)))
sales.with_columns(net=ff.col("price") * (1 - ff.col("qty").fill_null(0)), month=ff.col("day").dt.truncate("1mo"))
sales.with_columns((ff.col("price") / ff.col("price").sum().over("shop") * 100).round(1).alias("Share %"))
sales.with_columns(size=ff.when(ff.col("qty") > 9).then(ff.lit("big")).when(ff.col("qty") > 3).then("shop").otherwise(None))
sales.with_columns(place=ff.col("price").rank("dense", descending=True).over("shop"), before=ff.col("price").shift(1))
sales.with_columns(first=ff.col("shop").str.split(" ").list.get(0), year=ff.col("shop").str.to_date("%d/%m/%Y").dt.year())
sales.with_columns(amount=ff.col("shop").str.replace_all(",", "").cast(ff.Float64, strict=False))
sales.with_columns(due=ff.col("day") + ff.duration(days=30), label=ff.col("day").dt.to_string("%Y-%m"))
sales.with_columns(ff.col("price").fill_null(ff.col("price").mean()))
sales.with_columns(both=ff.concat_str("shop", ff.lit("x"), separator=" "), best=ff.coalesce(ff.col("price"), 0))
sales.select("shop", ff.col("price").alias("cost"))
sales.select(ff.col("price").sum(), rows=ff.len())
sales.group_by("shop", ff.col("day").dt.year().alias("year")).agg(ff.col("price").sum().round(2).alias("total"), orders=ff.len())
sales.group_by(["shop"]).agg(total=(ff.col("price") * ff.col("qty")).sum(), share=ff.col("paid").sum() / ff.len())
sales.group_by("shop").agg(mean=ff.col("price").filter(ff.col("paid")).mean(), last=ff.col("id").sort_by("day").last(), all=ff.sum("qty"))
sales.sort("shop", "price", descending=[False, True], nulls_last=True).head(3)
sales.join(shops, on="shop", how="left")
sales.join(shops, left_on="id", right_on="code")
sales.join_asof(shops, left_on="day", right_on="opened", by="shop")
sales.unique(subset=["shop"], keep="first")
sales.unique("shop")
sales.drop_nulls()
sales.drop("id", "qty")
sales.head(10)
sales.top_k(3, by="price")
sales.rename({"id": "Order"})
sales.unpivot(["price", "qty"], index="id", variable_name="what")
sales.pivot("shop", index="day", values="price", aggregate_function="sum")`) {
		if !g.accepts("# Why\nnext = " + strings.TrimSpace(step)) {
			t.Errorf("refuses %s", step)
		}
	}
	for _, reply := range []string{"cannot: there is no cost column", "# Drop it\ndel shops"} {
		if !g.accepts(reply) {
			t.Errorf("refuses %s", reply)
		}
	}
}

func TestRefusesWhatDoesNotExistOrFit(t *testing.T) {
	g := parse(t, NewWriter().Step(shop))
	for step := range strings.Lines(`ff.read_csv("other.csv")
orders.head(1)
sales.filter(ff.col("amount") > 1)
shops.filter(ff.col("price") > 1)
sales.filter(ff.col("price") == "high")
sales.filter(ff.col("price"))
sales.filter(ff.col("qty") > 1 & ff.col("paid"))
sales.select(ff.col("price").str.len_chars())
sales.select(ff.col("shop").sum())
sales.select(ff.col("day").dt.hour())
sales.select(size=ff.when(ff.col("paid")).then("big"))
sales.group_by("shop").agg(prices=ff.col("price"))
sales.group_by("shop").agg(ff.col("shop").count())
sales.join(shops, on="id")
sales.join(shops, left_on="shop", right_on="code")
sales.sort("shop", descending=[True, False])
sales.write_csv("out.csv")`) {
		if g.accepts("# Why\nnext = " + strings.TrimSpace(step)) {
			t.Errorf("allows %s", step)
		}
	}
	for name, want := range map[string]bool{"for": false, "ff": false, "in": false, "format": true, "i": true, "for_each": true} {
		if g.accepts("# Why\n"+name+" = sales.head(1)") != want {
			t.Errorf("the name %s is allowed: %v", name, !want)
		}
	}
	if g.accepts("# Drop it\ndel sales") || g.accepts(Done) || !parse(t, NewWriter().Step(Scope{MayFinish: true})).accepts(Done) {
		t.Error("only a scope's own frames may be removed, and only it may allow done")
	}
}

func TestRandomStepsNameOnlyWhatExists(t *testing.T) {
	const start = "import flowfile as ff\nsales = ff.read_parquet(\"a\")\nshops = ff.read_parquet(\"b\")\n"
	facts := plan.Facts{}
	for i, need := range check.Check(start, check.Options{}).Needs {
		facts[need.Key] = plan.Fact{Columns: shop.Frames[i].Columns}
	}
	g, random := parse(t, NewWriter().Step(Scope{Frames: shop.Frames})), rand.New(rand.NewPCG(1, 2))
	steps, failed := 0, 0
	for steps < 3000 {
		var reply strings.Builder
		if g.write(g["root"], random, &reply); reply.Len() >= longestSentence || !strings.HasPrefix(reply.String(), "#") {
			continue
		}
		steps++
		for _, d := range check.Check(start+reply.String(), check.Options{Facts: facts, Simple: true}).Diagnostics {
			if d.Code == "syntax" || strings.HasPrefix(d.Code, "unknown") {
				t.Errorf("%s\n%s", &reply, d.Message)
			}
			if d.Severity == diag.Error {
				failed++
				break
			}
		}
	}
	if failed > steps/10 {
		t.Errorf("%d of %d random steps have errors", failed, steps)
	}
}

func BenchmarkStep(b *testing.B) {
	for b.Loop() {
		NewWriter().Step(shop)
	}
}
