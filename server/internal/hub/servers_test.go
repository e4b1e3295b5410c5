package hub

import (
	"testing"

	"headrace/server/internal/script"
	"headrace/server/internal/servertest"
)

func TestPostgreSQLScripts(t *testing.T) {
	b, db := newBench(t), servertest.Need(t, servertest.Postgres).JSON()
	must(b.runCode(script.PostgreSQL, `CREATE TABLE notes (id serial, "the text" text NOT NULL, r int DEFAULT 5)`, args{"database": db}))
	insert := func(rows ...args) args {
		return args{"database": db, "table": "notes", "rows": append([]args{}, rows...)}
	}
	b.returns("sql/postgres_insert", insert(args{"the text": "a"}, args{"the text": `'); DROP TABLE notes; -- "\`}), `{"inserted":2}`)
	b.returns("sql/postgres_insert", insert(), `{"inserted":0}`)
	b.fails("sql/postgres_insert", insert(args{"the text": "b"}, args{"the text": nil}), "not-null")
	b.fails("sql/postgres_insert", insert(args{"txt": "b"}), `"txt"`)
	b.returns("sql/postgres_read", args{"database": db, "table": "public.notes"}, `[{"id":1,"the text":"a","r":5},{"id":2,"the text":"'); DROP TABLE notes; -- \"\\","r":5}]`)
	b.returns("sql/postgres_read", args{"database": db, "table": "notes", "matching": args{"id": 1}}, `[{"id":1,"the text":"a","r":5}]`)
	b.fails("sql/postgres_read", args{"database": db, "table": "notes; DROP TABLE notes"}, "invalid name")
}

func TestMySQLScript(t *testing.T) {
	b, db := newBench(t), servertest.Need(t, servertest.MariaDB).JSON()
	must(b.runCode(script.MySQL, "CREATE TABLE `a``b` (id int, note text); INSERT INTO `a``b` VALUES (1, 'x'), (2, 'y')", args{"database": db}))
	b.returns("sql/mysql_read", args{"database": db, "table": "a`b", "limit": 1}, `[{"id":1,"note":"x"}]`)
}

func TestS3Scripts(t *testing.T) {
	b, lake := newBench(t, "python3"), servertest.Need(t, servertest.S3)
	const key = "in/a b+ü.csv"
	b.returns("s3/write_file", args{"storage": lake.JSON(), "key": key, "content": []args{{"a": 1}, {"b": "x,y"}}}, `{"key":"in/a b+\u00fc.csv","size":17}`)
	b.returns("s3/read_file", args{"storage": lake.JSON(), "key": key}, `[{"a":"1","b":""},{"a":"","b":"x,y"}]`)
	b.gives("s3/write_file", args{"storage": lake.JSON(), "key": "n.json", "content": args{"n": 1}}, `"size":8`)
	b.returns("s3/read_file", args{"storage": lake.JSON(), "key": "n.json"}, `{"n":1}`)
	b.gives("s3/list_files", args{"storage": lake.JSON(), "prefix": "in/a b"}, `[{"key":"in/a b+\u00fc.csv","size":17,"modified":"`)
	b.fails("s3/read_file", args{"storage": lake.JSON(), "key": "gone"}, "NoSuchKey")
	b.fails("s3/list_files", args{"storage": lake.JSON("secretKey", "wrong")}, "SignatureDoesNotMatch")
}
