package connect_test

import (
	"strings"
	"testing"
)

func TestJSON(t *testing.T) {
	for content, want := range map[string]string{
		`{"a":1,"A":"2024-01-01"}` + "\r\n\r\n" + `{"":true,"a":1.5}`: `a:Float64 A:String :Boolean [1.0,"2024-01-01",null] [1.5,null,true]`,
		"\ufeff [\n{\"a\": \"\"},\n{\"a\": null}\n]\n":                `a:String [""] [null]`,
		`{"a":1,"b":null} {"a":"x\u00e9"} {"a":"y"}`:                  `a:String b:Null ["1",null] ["xé",null] ["y",null]`,
		`{"a":[1,2.5],"b":{"x":1}} {"a":[],"b":{"y z":["é"]}}`:        `a:List(Float64) b:Struct [[1.0,2.5],{"x":1,"y z":null}] [[],{"x":null,"y z":["é"]}]`,
		`{"a":{"x":1}} {"a":[1]}`:                                     `a:String ["{\"x\":1}"] ["[1]"]`,
	} {
		f := newFolder(t, files{"a.json": content})
		f.wantTable(f.run(`ff.read_json("a.json")`), want)
	}
}

func TestJSONSchema(t *testing.T) {
	f := newFolder(t, files{"a.ndjson.gz": gzipped(`{"day":"2024-01-31","n":1,"other":2}`)})
	f.wantTable(f.run(`ff.read_ndjson("a.ndjson.gz", schema={"n": ff.Float32, "day": ff.Date})`), `n:Float32 day:Date [1.0,"2024-01-31"]`)
}

func TestJSONThatIsCutOff(t *testing.T) {
	f := newFolder(t, files{"a.json": `[{"a":1},{"a":2}`})
	f.wantSaid(f.run(`ff.read_json("a.json")`), "is cut off")
}

func TestLateJSONValues(t *testing.T) {
	start := strings.Repeat(`{"n":1,"s":{"x":1},"t":"`+strings.Repeat("x", 1000)+`"}`+"\n", 4500)
	for last, want := range map[string]string{
		`{"n":1.5}`:       `n:Float64 s:Struct [1.5,null]`,
		`{"n":"2"}`:       `n:String s:Struct ["2",null]`,
		`{"s":{"x":0.5}}`: `n:Int64 s:Struct [null,{"x":0.5}]`,
		`{"s":{"y":1}}`:   `n:Int64 s:Struct [null,{"x":null,"y":1}]`,
		`{"late":1}`:      `n:Int64 s:Struct late:Int64 [null,null,1]`,
	} {
		f := newFolder(t, files{"a.ndjson": start + last})
		if got := f.run(`ff.read_ndjson("a.ndjson").drop("t").tail(1)`); got.table != want {
			t.Errorf("got %s, want %s\n%s", got.table, want, got.said)
		}
	}
}
