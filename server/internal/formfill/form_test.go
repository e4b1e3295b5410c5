package formfill

import (
	"strings"
	"testing"
)

const schema = `{"type": "object", "prompt_for_ai": "The key is $var:f/shop/key.", "required": ["count"], "properties": {
	"count": {"type": "integer", "minimum": 1}, "note": {"type": "string", "description": ""}, "since": {"type": "string", "format": "date-time"},
	"tags": {"type": "array", "items": {"type": "string", "enum": ["a", "b"]}}, "extra": {"type": "object"},
	"file": {"type": "object", "format": "resource-s3_object"},
	"target": {"type": "object", "required": ["table"], "properties": {
		"db": {"type": "object", "format": "resource-postgresql", "default": {"password": "hidden"}},
		"table": {"type": "string"}, "pin": {"type": "string", "password": true, "default": "hidden"}}}}}`

func TestAnswers(t *testing.T) {
	form, err := Open([]byte(schema))
	if err != nil {
		t.Fatal(err)
	}
	if shown := form.Schema(); strings.Contains(shown, "hidden") || strings.Join(form.ResourceTypes(), "") != "postgresql" {
		t.Errorf("it shows %s, and asks for %v", shown, form.ResourceTypes())
	}
	form.Resources = []Resource{{Path: "f/shop/db", Type: "postgresql"}, {Path: "f/shop/mail", Type: "smtp"}}
	for answer, fault := range map[string]string{
		`Here: {"count": 2, "tags": ["a"], "note": null}`:         "",
		`{"target": {"db": "$res:f/shop/db"}, "extra": {"a": 1}}`: "",
		`{"since": "2027-01-31T09:00:00+01:00"}`:                  "",
		`{"note": "$var:f/shop/key"}`:                             "",
		`{"file": {"s3": "in/a.csv"}}`:                            "",
		`{"note": "$5 each"}`:                                     "",

		`count = 2`:                                 "not one JSON object",
		`{"note": null}`:                            "no field",
		`{"count": 0}`:                              "count: minimum",
		`{"count": "2"}`:                            "count: type",
		`{"cuont": 2}`:                              `no field "cuont"`,
		`{"since": "yesterday"}`:                    "since: it takes a time",
		`{"tags": ["a", "c"]}`:                      "tags: item 2: enum",
		`{"target": "orders"}`:                      "target: type",
		`{"target": {"pin": "1"}}`:                  `no field "pin"`,
		`{"target": {"db": "$res:f/shop/mail"}}`:    "listed postgresql resource",
		`{"target": {"db": {"host": "elsewhere"}}}`: "listed postgresql resource",
		`{"note": "$var:f/shop/other"}`:             "not a reference",
		`{"extra": {"a": ["$res:f/shop/db"]}}`:      "not a reference",
	} {
		_, err := form.Read(answer, "a sentence")
		if (err == nil) != (fault == "") || err != nil && !strings.Contains(err.Error(), fault) {
			t.Errorf("%s gives %v, want %q", answer, err, fault)
		}
	}
}
